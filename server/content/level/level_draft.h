#pragma once

#include <functional>
#include <map>
#include <set>
#include <string>
#include <tuple>
#include <vector>

#include "server/content/level/map_object.h"
#include "server/content/level/pictures.h"

namespace rubble {

/// A level on its way from files to a checked Level. Readers add layers and objects; what collides is only
/// noted, since the masks' area is not known until the last of them.
struct LevelDraft {
    /// Terrain, a solid or a platform: a layer's cells, a sprite's opaque pixels, or else an outline in world
    /// coordinates.
    struct Collider {
        Role role = Role::solid;
        Figure figure;
        MaterialId material = 0;
        std::optional<std::size_t> tile_layer;
    };
    /// What ground a line makes, and the layer that shows it, if any does.
    struct LineGround {
        Role role = Role::solid;
        MaterialId material = 0;
        Color color;
        std::optional<std::size_t> layer;
    };
    /// An object to which neither its class nor its layer gives a meaning.
    struct IdleObject {
        Origin origin;
        std::string class_name;
        std::string layer;
    };
    /// A polyline or polygon that a seesaw may name as its path. If none does, it is ground or else idle.
    struct Line {
        int id = 0;
        std::string name;
        Polygon points;
        bool closed = false;
        IdleObject object;
        std::optional<LineGround> ground;
        bool is_path = false;
    };
    /// A joint whose ends have their points, but do not know yet what they hold.
    struct JointRequest {
        JointDefinition joint;
        Origin origin;
    };
    struct PathRequest {
        std::size_t seesaw = 0;
        std::string line;
        Origin origin;
    };

    /// `start` is an empty map or a level that is complete already.
    LevelDraft(Level start, Origin file);

    Level level;
    Origin origin;
    Pictures pictures;
    /// An infinite map has no size but that of what it holds.
    bool bounds_follow_content = false;
    /// For rules that place tiles, every tile of the map's tilesets gets a breakable kind.
    bool keeps_unused_tiles = false;
    /// Whether the level is a Tiled map, whose tiles may show what its shapes make solid.
    bool is_map = false;
    /// Without terrain.collapse, the properties `strength` and `loose` may be another program's.
    bool collapses = false;
    /// The scenario's [classes]: the class that each of a map's classes or object names stands for.
    Attributes classes;
    std::set<std::string> classes_used;
    std::vector<std::string> warnings;

    /// What the masks must cover besides the bounds.
    Rect reach;
    std::vector<Collider> colliders;
    /// Of the tile kinds in `colliders`, by their cells' value.
    std::map<std::uint32_t, Mask> tile_shapes;
    std::vector<Line> lines;
    std::vector<PathRequest> path_requests;
    std::vector<JointRequest> joint_requests;
    std::vector<IdleObject> idle_objects;
    /// Those that layers of ladders and water make.
    std::vector<Zone> layer_zones;
    /// Where other engines would start a player. They serve if the level has no spawn.
    std::vector<Spawn> starts;
    /// By the props' places in the level.
    std::map<std::size_t, Origin> prop_origins;
    /// The value of Figure::animation for each animated tile that an object or a body shows.
    std::map<std::shared_ptr<const SourceTile>, std::uint32_t> animations;
    bool has_warned_of_materials = false;
    /// The generated brick of each colour.
    std::map<std::tuple<int, int, int, int>, std::shared_ptr<const SourceTile>> bricks;

    /// Running totals, which count_towards() holds to their limits.
    std::int64_t cells = 0;
    std::int64_t points = 0;
    std::int64_t parts = 0;
    std::int64_t figures = 0;
    std::int64_t described_tiles = 0;
    std::int64_t tile_chunks = 0;
    std::int64_t raster_steps = 0;
    /// Past their limits these two only warn, since a level plays without them.
    std::int64_t frames = 0;
    std::int64_t property_bytes = 0;

    /// Returns its index.
    std::size_t add_layer(Layer layer, const Origin& place);
    /// The pixels that a polygon touches. Throws if it strays past max_coordinate_px.
    static Rect checked_bounds(const Polygon& polygon, const Origin& place);
    /// Makes the masks cover `rect`. Throws if the level would be too large.
    void extend(Rect rect, const Origin& place);
    void add_collider(Role role, Figure figure, MaterialId material, const Origin& place);
    /// `line` is in world coordinates.
    void add_line_collider(const Polygon& line, const LineGround& ground, const Origin& place);
    void spend_raster_steps(std::int64_t steps, const Origin& place);

    /// The material that the first of these to have a `material` names. One that is not declared is an error,
    /// unless none is: the property may then be another program's.
    MaterialId material_of(std::initializer_list<const Attributes*> strongest_first);
    /// The same with the `strength` and `loose` that they give, for which a material may be added.
    MaterialId ground_material_of(std::initializer_list<const Attributes*> strongest_first);

    /// Builds the masks, attaches paths and joints, and checks the whole.
    Level finish();
};

/// Called on a new draft before its layers are read, to add the materials and kinds that they may name.
using Declare = std::function<void(LevelDraft&)>;

/// The material that `material` names, or 0 without one. Throws if the level has none of that name.
MaterialId declared_material(const Level& level, const Attributes& properties);

/// Adds to a running total, and throws "the level has more than LIMIT WHAT" once it is past `limit`.
void count_towards(std::int64_t& total, std::int64_t amount, std::int64_t limit, std::string_view what,
                   const Origin& place);

/// Throws the same unless there is room for one more in a list.
void require_room(std::size_t size, std::size_t limit, std::string_view what, const Origin& place);

/// The steps that filling a polygon within `rect` takes.
std::int64_t polygon_steps(const Polygon& polygon, Rect rect);

}  // namespace rubble
