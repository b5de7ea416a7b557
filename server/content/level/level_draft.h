#pragma once

#include <map>
#include <string>
#include <tuple>
#include <vector>

#include "server/content/level/map_object.h"
#include "server/content/level/pictures.h"

namespace rubble {

/// A level on its way from files to a checked Level. Readers add layers and objects; what collides is only
/// noted, since the masks' area is not known until the last of them.
struct LevelDraft {
    /// Terrain or a solid: a sprite's opaque pixels, or else an outline in world coordinates.
    struct Collider {
        Role role = Role::solid;
        Figure figure;
    };
    /// A polyline or polygon that a seesaw may name as its path.
    struct Line {
        int id = 0;
        std::string name;
        Polygon points;
        bool closed = false;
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
    std::vector<std::string> warnings;

    /// What the masks must cover besides the bounds.
    Rect reach;
    std::vector<Collider> colliders;
    /// Terrain and solid tile layers, by index, and the shapes of their tile kinds.
    std::vector<std::size_t> colliding_layers;
    std::map<std::uint32_t, Mask> tile_shapes;
    std::vector<Line> lines;
    std::vector<PathRequest> path_requests;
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

    /// Returns its index.
    std::size_t add_layer(Layer layer, const Origin& place);
    /// The pixels that a polygon touches. Throws if it strays past max_coordinate_px.
    static Rect checked_bounds(const Polygon& polygon, const Origin& place);
    /// Makes the masks cover `rect`. Throws if the level would be too large.
    void extend(Rect rect, const Origin& place);
    void add_collider(Role role, Figure figure, const Origin& place);
    void spend_raster_steps(std::int64_t steps, const Origin& place);

    /// Builds the masks, joins seesaws to their paths and checks the whole.
    Level finish();
};

/// Adds to a running total, and throws "the level has more than LIMIT WHAT" once it is past `limit`.
void count_towards(std::int64_t& total, std::int64_t amount, std::int64_t limit, std::string_view what,
                   const Origin& place);

/// Throws the same unless there is room for one more in a list.
void require_room(std::size_t size, std::size_t limit, std::string_view what, const Origin& place);

/// The steps that filling a polygon within `rect` takes.
std::int64_t polygon_steps(const Polygon& polygon, Rect rect);

}  // namespace rubble
