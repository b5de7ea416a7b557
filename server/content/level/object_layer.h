#pragma once

#include <array>

#include "server/content/level/level_draft.h"

namespace rubble {

enum class ObjectClass : std::uint8_t { terrain, solid, breakable, seesaw, crate, enemy, spawn, zone };

inline constexpr std::array<std::string_view, 8> object_class_names{"terrain", "solid", "breakable", "seesaw",
                                                                    "crate",   "enemy", "spawn",     "zone"};

/// The properties that a class reads. Those that override a setting have their full names.
std::vector<std::string_view> properties_of(ObjectClass kind);

/// Turns the objects of one layer into parts of the level. A Layer has one role, so objects of each other
/// role get a generated layer that is drawn just after it.
class ObjectLayer {
public:
    /// `style` has the layer's name, look and role, which serves for objects without a class. Its debris
    /// `properties` apply to breakable objects.
    ObjectLayer(LevelDraft& draft, Layer style, Attributes properties);

    void add(MapObject object);
    /// Call it after the last object. With `lower_in_front`, objects are drawn in order of their y.
    void finish(bool lower_in_front);

private:
    Layer& layer_for(Role role);
    void show(Role role, const MapObject& object, Color fill);
    void add_ground(Role role, const MapObject& object);
    void add_breakable(const MapObject& object);
    std::uint32_t breakable_kind(const MapObject& object);
    void add_marker(ObjectClass kind, const MapObject& object);

    LevelDraft& draft_;
    Layer style_;
    Attributes properties_;
    std::map<Role, std::size_t> layers_;

    struct BreakableKind {
        std::shared_ptr<const SourceTile> tile;
        Flips flips;
        std::vector<Override> overrides;
        std::uint32_t cell = 0;
    };
    std::vector<BreakableKind> kinds_;
    std::vector<std::pair<Pixel, std::uint32_t>> breakable_cells_;
};

}  // namespace rubble
