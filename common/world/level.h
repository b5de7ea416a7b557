#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "common/core/bytes.h"
#include "common/core/geometry.h"
#include "common/core/image.h"
#include "common/world/mask.h"
#include "common/world/settings.h"

// A level as loaded: whole, checked, and free of any editor's format. It never changes during a match.
namespace rubble {

/// It stays encoded, because only clients draw.
struct Picture {
    int width = 0;
    int height = 0;
    Bytes png;
    /// This colour is drawn as transparent.
    std::optional<Color> color_key;
    bool operator==(const Picture&) const = default;
};

/// As in Tiled: the diagonal flip (x and y swapped) comes first.
struct Flips {
    bool horizontal = false;
    bool vertical = false;
    bool diagonal = false;
    bool operator==(const Flips&) const = default;
};

/// A rectangle of one of the level's pictures.
struct Sprite {
    std::uint32_t picture = 0;
    Rect source;
    Flips flips;
    bool operator==(const Sprite&) const = default;
};

/// One tile as it is used: each flip, and each layer that overrides its debris, makes another kind.
struct TileKind {
    Sprite sprite;
    /// Where it is drawn, from its cell's top left corner. It may overhang the cell.
    Rect box;
    /// What collides, from the cell's top left corner, already flipped. Only breakable tiles need it.
    Mask shape;
    /// The pixels of `box` that are not wholly transparent. Only breakable tiles need it.
    Mask opaque;
    std::vector<Override> overrides;
    bool operator==(const TileKind&) const = default;
};

/// A sprite stretched over a box, or else an outline filled with a colour. Both are in the figure's own
/// frame.
struct Figure {
    Vec2 origin;
    float angle_deg = 0;
    std::optional<Sprite> sprite;
    Vec2 box_corner;
    Vec2 box_size;
    Polygon outline;
    /// The outline's fill, or the sprite's tint.
    Color color = white;
    bool operator==(const Figure&) const = default;
};

enum class Role : std::uint8_t { decoration, terrain, breakable, solid };

/// What a layer was in the editor. `generated` ones hold what objects add, and `info` does not list them.
enum class LayerKind : std::uint8_t { tiles, image, objects, generated };

/// Tiles, then figures. A terrain layer is drawn only where terrain remains.
struct Layer {
    std::string name;
    LayerKind kind = LayerKind::tiles;
    Role role = Role::decoration;
    bool visible = true;
    float opacity = 1;
    Color tint = white;
    Vec2 parallax{1, 1};
    bool repeat_x = false;
    bool repeat_y = false;
    /// Cell (0, 0) has its top left corner here. Figures are in world coordinates, and ignore it.
    Pixel offset;
    /// The columns and rows that `cells` covers, in reading order. They may be negative.
    Rect grid;
    /// 0 for an empty cell, else 1 + the index of its tile kind.
    std::vector<std::uint32_t> cells;
    std::vector<Figure> figures;

    bool operator==(const Layer&) const = default;
    /// For a cell within `grid`.
    std::size_t cell_index(Pixel cell) const {
        return static_cast<std::size_t>(cell.y - grid.y) * grid.width + (cell.x - grid.x);
    }
};

/// A moving body's shape and look, about its centre (a seesaw's pivot).
struct BodyShape {
    /// Convex, clockwise on the screen, of 3 to 8 corners. See is_usable_part().
    std::vector<Polygon> parts;
    /// With none, clients draw the parts in the style of the body's class.
    std::vector<Figure> figures;
    bool operator==(const BodyShape&) const = default;
};

/// Whether Box2D can take a part without aborting: convex, clockwise, 3 to 8 corners that are half a pixel
/// apart and not in line, and within 1,024 px of its body's centre unless it is large.
bool is_usable_part(const Polygon& part);

enum class SeesawMode : std::uint8_t { kinematic, rigid };

struct SeesawDefinition {
    std::string name;
    SeesawMode mode = SeesawMode::kinematic;
    Vec2 pivot;
    float angle_deg = 0;
    BodyShape shape;
    /// The points that a kinematic seesaw's pivot visits after `pivot`. It then turns back, or loops.
    std::vector<Vec2> path;
    bool path_loops = false;
    float travel_px_per_s = 60;
    /// A rigid seesaw's mass, as a multiple of that of a crate of its area.
    float weight = 1;
    std::vector<Override> overrides;
    bool operator==(const SeesawDefinition&) const = default;
};

enum class PropClass : std::uint8_t { crate, enemy };

struct PropDefinition {
    std::string name;
    PropClass kind = PropClass::crate;
    Vec2 centre;
    float angle_deg = 0;
    BodyShape shape;
    /// Its load on a kinematic seesaw, and a factor on its mass.
    float weight = 1;
    float friction = 0.6F;
    /// Only enemies have health.
    int health = 100;
    bool operator==(const PropDefinition&) const = default;
};

struct Spawn {
    Pixel centre;
    /// 0 serves every team.
    int team = 0;
    bool operator==(const Spawn&) const = default;
};

/// An area that rules can watch.
struct Zone {
    std::string name;
    Polygon outline;
    bool operator==(const Zone&) const = default;
};

struct Level {
    std::string name;
    /// The map. Whatever falls below it is out of bounds.
    Rect bounds;
    int tile_width = 32;
    int tile_height = 32;
    std::optional<Color> background;
    Vec2 parallax_origin;
    /// The order in which overlapping tiles of a layer are drawn.
    bool draws_leftwards = false;
    bool draws_upwards = false;
    /// How many objects the map and the scenario have, ignored ones too.
    int object_count = 0;

    std::vector<Picture> pictures;
    std::vector<TileKind> tile_kinds;
    /// Back to front.
    std::vector<Layer> layers;

    /// What can be carved, and what nothing breaks (solid tiles and objects). Both cover the same area: the
    /// bounds, grown to hold any collider or breakable tile that lies outside them.
    Mask terrain;
    Mask solid;

    std::vector<SeesawDefinition> seesaws;
    std::vector<PropDefinition> props;
    std::vector<Spawn> spawns;
    std::vector<Zone> zones;

    bool operator==(const Level&) const = default;
    Pixel cell_corner(const Layer& layer, Pixel cell) const {
        return layer.offset + Pixel{cell.x * tile_width, cell.y * tile_height};
    }
};

}  // namespace rubble
