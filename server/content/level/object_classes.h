#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "server/content/level/map_object.h"

namespace rubble {

enum class ObjectClass : std::uint8_t {
    terrain,
    solid,
    breakable,
    seesaw,
    crate,
    enemy,
    spawn,
    zone,
    platform,
    anchor,
    joint
};

inline constexpr std::array<std::string_view, 11> object_class_names{
    "terrain", "solid", "breakable", "seesaw", "crate", "enemy",
    "spawn",   "zone",  "platform",  "anchor", "joint"};

/// The class of this name, which is in lower case.
std::optional<ObjectClass> object_class(std::string_view name);

/// All the classes that an object of this level can have: those above, "ladder", "water" and its kinds.
std::vector<std::string_view> class_names_in(const Level& level);

/// The properties that a class reads. Those that override a setting have their full names.
std::vector<std::string_view> properties_of(ObjectClass kind);

/// Whether an object is drawn as its class needs: most need an area, and ground may also be a line.
bool has_shape_for(ObjectClass kind, const MapObject& object);

/// Whether a name or a class is one that other engines give to where a player starts, such as "Player 1".
bool names_a_start(std::string_view name);

}  // namespace rubble
