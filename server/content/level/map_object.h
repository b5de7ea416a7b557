#pragma once

#include <memory>
#include <optional>

#include "common/core/trig.h"
#include "common/world/level.h"
#include "server/content/source/attributes.h"

// Tiles and objects as a map or a scenario describes them, before they become part of a Level.
namespace rubble {

struct SourceTile {
    /// Not flipped.
    Sprite sprite;
    std::string class_name;
    Attributes properties;
    std::shared_ptr<const Attributes> tileset_properties = std::make_shared<Attributes>();
    /// From the picture's top left corner. With none, all of its rectangle collides.
    std::vector<Polygon> collision;
    Vec2 offset;
    /// The point of a tile object's box that its x and y give, from (0, 0) to (1, 1).
    Vec2 anchor{0, 1};
    bool drawn_at_grid_size = false;
    bool keeps_aspect = false;

    /// The tile shown in a box, as Tiled places it there. A diagonal flip swaps the box's sides.
    Figure figure(Vec2 corner, Vec2 size, Flips flips) const;
    /// The tileset's debris settings, and over them the tile's.
    std::vector<Override> debris_overrides() const;
    /// What collides when it is shown as `figure`, in the figure's own frame.
    std::vector<Polygon> outlines(const Figure& figure) const;
};

struct MapObject {
    int id = 0;
    std::string name;
    /// In lower case.
    std::string class_name;
    Vec2 position;
    Vec2 size;
    /// About `position`.
    float rotation_deg = 0;
    ObjectShape shape = ObjectShape::rectangle;
    Polygon points;
    std::shared_ptr<const SourceTile> tile;
    Flips flips;
    bool visible = true;
    float opacity = 1;
    /// Its origin is the object's.
    Attributes properties;

    const Origin& origin() const { return properties.origin; }
    Frame frame() const { return {position, Rotation::of_degrees(rotation_deg)}; }

    /// Takes name, x, y, width, height and rotation where they are given.
    void read_placement(const Attributes& attributes);
    /// Takes "x,y x,y ...".
    void read_points(ObjectShape line_shape, std::string_view text);

    /// Its edge in its own frame. It is empty for a point, a polyline or a text.
    Polygon outline() const;
    /// What collides, in its own frame: the outline, or its tile's collision shapes.
    std::vector<Polygon> collision() const;
    /// Its picture, or else its outline filled with `fill`.
    Figure figure(Color fill) const;
};

Polygon to_world(const Frame& frame, Polygon local);

struct ShapeExtent {
    Vec2 low;
    Vec2 high;
    Vec2 centre() const { return (low + high) * 0.5F; }
};

/// The least upright box that holds every corner.
ShapeExtent extent_of(std::span<const Polygon> polygons);

}  // namespace rubble
