#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "common/core/geometry.h"
#include "common/world/attributes.h"

// A level's objects as their author described them, for the rules to read. Clients never get them.
namespace rubble {

/// A reference to an object is its id, and a colour or a file is text.
using PropertyValue = PublishedValue;

struct Property {
    /// As it was written. The member `b` of a class property `a` is "a.b", and a list's first item "a.1".
    std::string name;
    PropertyValue value;
    bool operator==(const Property&) const = default;
};

enum class ObjectShape : std::uint8_t { rectangle, ellipse, capsule, point, polygon, polyline, text };

struct LevelObject {
    /// Tiled's, or 0 for an object of a scenario.
    int id = 0;
    std::string name;
    /// In lower case.
    std::string class_name;
    std::string layer;
    ObjectShape shape = ObjectShape::rectangle;
    /// In the world: the top left corner of its box, a picture's too, or the origin of its points.
    Vec2 position;
    Vec2 size;
    /// About `position`.
    float rotation_deg = 0;
    /// Those of a polygon or a polyline, in the world.
    Polygon points;
    /// Its own over its template's and its tile's, in order of name.
    std::vector<Property> properties;
    /// The place in the level's props of the one that it became.
    std::optional<std::uint32_t> prop;
    bool operator==(const LevelObject&) const = default;
};

}  // namespace rubble
