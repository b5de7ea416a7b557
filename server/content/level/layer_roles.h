#pragma once

#include <array>
#include <optional>

#include "common/world/level.h"
#include "server/content/source/attributes.h"

namespace rubble {

/// Each Role in its order, and one more: a tile layer may be a seesaw.
enum class LayerUse : std::uint8_t { decoration, terrain, breakable, solid, platform, seesaw };
inline constexpr std::array<std::string_view, 6> role_names{"decoration", "terrain",  "breakable",
                                                            "solid",      "platform", "seesaw"};

constexpr Role role_of(LayerUse use) {
    return use == LayerUse::seesaw ? Role::decoration : static_cast<Role>(use);
}

/// The roles that a scenario and the command line give to layers by name.
class LayerRoles {
public:
    /// Later ones win.
    void assign(const Attributes& roles_by_name);
    /// From NAME=ROLE.
    void assign(std::string_view option);

    /// The role that was assigned, else the one that the class names, else the name.
    std::optional<LayerUse> use_of(std::string_view name, std::string_view class_name);

    /// Throws if a role was assigned to a name that use_of() was never asked about.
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
