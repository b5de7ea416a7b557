#pragma once

#include <map>
#include <memory>
#include <optional>

#include "common/core/trig.h"
#include "common/world/level.h"
#include "server/content/source/attributes.h"

// Tiles and objects as a map or a scenario describes them, before they become part of a Level.
namespace rubble {

/// The custom properties of one tile, template or object, by name. A plain one has one value, and a list or a
/// class one for each item or member. An override replaces a property whole, as it does in Tiled.
using WrittenProperties = std::map<std::string, std::vector<Property>>;
/// Many objects may share those of a tile or a template.
using SharedProperties = std::shared_ptr<const WrittenProperties>;

struct SourceTile {
    /// Not flipped.
    Sprite sprite;
    std::string class_name;
    Attributes properties;
    std::shared_ptr<const Attributes> tileset_properties = std::make_shared<Attributes>();
    SharedProperties all_properties;
    /// Outlines and open lines, from the picture's top left corner. With none, all of its rectangle collides.
    std::vector<Polygon> collision;
    std::vector<Polygon> collision_lines;
    /// Not flipped, and empty for a still.
    std::vector<AnimationFrame> frames;
    Vec2 offset;
    /// The point of a tile object's box that its x and y give, from (0, 0) to (1, 1).
    Vec2 anchor{0, 1};
    bool drawn_at_grid_size = false;
    bool keeps_aspect = false;

    /// The tile shown in a box, as Tiled places it there. A diagonal flip swaps the box's sides.
    Figure figure(Vec2 corner, Vec2 size, Flips flips) const;
    /// The tileset's debris settings, and over them the tile's.
    std::vector<Override> debris_overrides() const;
    /// What its properties, or else its tileset's, say of whether it collides.
    std::optional<bool> collision_flag() const;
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
    /// The weakest first.
    std::vector<SharedProperties> all_properties;

    const Origin& origin() const { return properties.origin; }
    Frame frame() const { return {position, Rotation::of_degrees(rotation_deg)}; }

    /// Takes name, x, y, width, height and rotation where they are given.
    void read_placement(const Attributes& attributes);
    /// Takes "x,y x,y ...".
    void read_points(ObjectShape line_shape, std::string_view text);

    /// Its edge in its own frame. It is empty for a point, a line or a text.
    Polygon outline() const;
    /// The points of a polyline, or of a shape too flat to hold a pixel, in its own frame. Else it is empty.
    Polygon line() const;
    /// What collides, in its own frame: the outline, or its tile's collision shapes.
    std::vector<Polygon> collision() const;
    /// Its picture, or else its outline filled with `fill`.
    Figure figure(Color fill) const;
};

Polygon to_world(const Frame& frame, Polygon local);

/// Thin strips that give a line an area. A gentle slope's top is the line itself, and a wall is centred on
/// it.
std::vector<Polygon> strips_along(const Polygon& line);

struct ShapeExtent {
    Vec2 low;
    Vec2 high;
    Vec2 centre() const { return (low + high) * 0.5F; }
};

/// The least upright box that holds every corner.
ShapeExtent extent_of(std::span<const Polygon> polygons);

}  // namespace rubble
