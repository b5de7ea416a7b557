#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "common/core/geometry.h"
#include "common/world/level_art.h"
#include "common/world/level_joints.h"
#include "common/world/level_materials.h"
#include "common/world/level_objects.h"
#include "common/world/mask.h"
#include "common/world/presentation.h"
#include "common/world/settings.h"

// A level as loaded: whole, checked, and free of any editor's format. It never changes during a match.
namespace rubble {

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
    MaterialId material = 0;
    /// Empty unless it is animated. `sprite` is then the first frame's, which gives what collides.
    std::vector<AnimationFrame> frames;
    /// The map's global tile id, with its flip bits, or 0 if it is no tile of a tile layer or a tileset.
    std::uint32_t gid = 0;
    bool operator==(const TileKind&) const = default;
};

enum class Role : std::uint8_t { decoration, terrain, breakable, solid, platform };

/// What a layer of the role `decoration` stands for. Ladders and water act through the zones that were made
/// of them, and a foreground is drawn over all that moves.
enum class Decor : std::uint8_t { plain, ladder, water, foreground };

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
    Decor decor = Decor::plain;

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

/// From a body's origin to its furthest corner.
float radius_of(const BodyShape& shape);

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
    /// Whether a rigid seesaw stops where its end meets the ground.
    bool hits_ground = false;
    MaterialId material = 0;
    bool operator==(const SeesawDefinition&) const = default;
};

/// `none` only reports touches, and `fixed` is a scenario's "static".
enum class KindBody : std::uint8_t { none, fixed, kinematic, dynamic };

/// A kind of entity that a scenario declares, and what a spawned one is like.
struct EntityKind {
    /// In lower case.
    std::string name;
    KindBody body = KindBody::none;
    Vec2 size;
    /// With no figures, it is not drawn.
    BodyShape shape;
    float weight = 1;
    float friction = 0.6F;
    MaterialId material = 0;
    /// It is drawn over characters.
    bool is_in_front = false;
    /// Drawn in place of the shape's figures.
    std::optional<SpriteSheet> sheet;
    /// With more than 0 it takes hits and dies, as an enemy does.
    int health = 0;
    /// Nothing but the rules turns it.
    bool is_upright = false;
    bool operator==(const EntityKind&) const = default;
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
    /// `friction` has the material's already, but `weight` does not have its density.
    MaterialId material = 0;
    /// A place in the level's kinds, for an entity of a user's kind. `kind` then means nothing.
    std::optional<std::uint32_t> user_kind;
    bool operator==(const PropDefinition&) const = default;
};

struct Spawn {
    Pixel centre;
    /// 0 serves every team.
    int team = 0;
    bool operator==(const Spawn&) const = default;
};

/// An area that rules can watch, and that may be water or a ladder.
struct Zone {
    std::string name;
    Polygon outline;
    float gravity_scale = 1;
    /// The rate at which speed is lost, a second.
    float drag = 0;
    /// The lift on what is wholly inside, as a share of its weight at a density of 1.
    float buoyancy = 0;
    bool climb = false;
    /// Whether a client draws it as a ladder or as water, if it is one.
    bool drawn = true;

    bool operator==(const Zone&) const = default;
    bool changes_movement() const { return gravity_scale != 1 || drag != 0 || buoyancy != 0 || climb; }
};

struct Level {
    std::string name;
    /// The map. Whatever falls below it is out of bounds.
    Rect bounds;
    int tile_width = 32;
    int tile_height = 32;
    std::optional<Color> background;
    /// Layers with parallax are in their places when the view's centre is here.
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

    /// What is solid from above only. It covers the same area as `terrain`, or none if the level has none.
    Mask platforms;
    /// Areas in which terrain and tiles are held fast.
    std::vector<Polygon> anchors;
    std::vector<JointDefinition> joints;
    std::vector<Material> materials;
    /// Of terrain, solids and platforms. A breakable tile's material is in its kind.
    MaterialMap ground_materials;
    std::vector<EntityKind> kinds;
    std::vector<SpriteSheet> sprite_sheets;
    std::vector<DisplayItem> display;
    std::vector<LevelObject> objects;
    Presentation presentation;

    bool operator==(const Level&) const = default;
    /// For 0, or an id that the level lacks, one with every default.
    const Material& material(MaterialId id) const;
    /// Whether any material has an edge.
    bool has_edges() const;
    /// Null for a crate or an enemy.
    const EntityKind* kind_of(const PropDefinition& prop) const {
        return prop.user_kind && *prop.user_kind < kinds.size() ? &kinds[*prop.user_kind] : nullptr;
    }
    Pixel cell_corner(const Layer& layer, Pixel cell) const {
        return layer.offset + Pixel{cell.x * tile_width, cell.y * tile_height};
    }
};

}  // namespace rubble
