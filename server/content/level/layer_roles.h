#pragma once

#include <array>
#include <optional>

#include "common/world/level.h"
#include "server/content/source/attributes.h"

namespace rubble {

/// Each Role in its order, and then those of layers that the level holds as decoration.
enum class LayerUse : std::uint8_t {
    decoration,
    terrain,
    breakable,
    solid,
    platform,
    seesaw,
    ladder,
    water,
    foreground
};

inline constexpr auto role_names = std::to_array<std::string_view>(
    {"decoration", "terrain", "breakable", "solid", "platform", "seesaw", "ladder", "water", "foreground"});

constexpr Role role_of(LayerUse use) {
    return use >= LayerUse::seesaw ? Role::decoration : static_cast<Role>(use);
}

constexpr Decor decor_of(LayerUse use) {
    return use <= LayerUse::seesaw
               ? Decor::plain
               : static_cast<Decor>(static_cast<int>(use) - static_cast<int>(LayerUse::seesaw));
}

/// The one of role_names that a loaded layer has.
std::string_view role_name_of(const Layer& layer);

/// The role that a class or a name spells, in any letter case.
std::optional<LayerUse> role_named(std::string_view word);

/// What maps made for other engines mean by a layer's name, such as "Walls 2" or "ladder_layer".
std::optional<LayerUse> usual_role(std::string_view name);

/// Whether a name such as "Collisions" says that a layer holds what collides, and that others hold the art.
bool names_collision(std::string_view name);

/// The roles that a scenario and the command line give to layers by name.
class LayerRoles {
public:
    /// Later ones win.
    void assign(const Attributes& roles_by_name);
    /// From NAME=ROLE.
    void assign(std::string_view option);

    /// The role that was assigned to a layer of the level.
    std::optional<LayerUse> claim(std::string_view name);

    /// The same, without counting it as a layer.
    std::optional<LayerUse> assigned(std::string_view name) const;

    bool assigns_ground() const;

    /// Throws if a role was assigned to a name that no layer has claimed.
    void check_all_used() const;

private:
    struct Assignment {
        std::string name;
        LayerUse use = LayerUse::decoration;
        Origin origin;
        bool used = false;
    };
    std::vector<Assignment> assignments_;
    std::vector<std::string> layer_names_;
};

}  // namespace rubble
