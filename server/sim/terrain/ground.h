#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "common/world/command.h"
#include "common/world/limits.h"
#include "common/world/noise.h"
#include "common/world/world.h"
#include "server/sim/entities/bodies.h"
#include "server/sim/entities/event_log.h"
#include "server/sim/terrain/piece_motion.h"

namespace rubble {

/// Where an edit may have left something loose.
struct Cut {
    Rect rect;
    /// The piece that it changed, or 0 for the ground.
    EntityId piece = 0;
    /// A player's name, or empty.
    std::string by;
    /// Whether it did anything but take terrain or breakable tiles away.
    bool builds = false;
    /// Whether it is a piece or debris that has become ground.
    bool settles = false;
};

/// The static world, and the record of its changes.
struct GroundState {
    World world;
    std::uint32_t edit_count = 0;
    /// Those of this step.
    std::vector<Edit> edits;
    /// Where it has changed since what stands on it was last settled.
    std::vector<Rect> unsettled;
    /// Those made since pieces were last settled.
    std::vector<Cut> cuts;
    /// While on_generate runs, edits are no events, and carves leave no trace.
    bool is_generating = false;
};

struct GroundContext {
    GroundState& ground;
    EventLog& events;
    /// For the poses of pieces, which an edit may reach too.
    const Bodies& bodies;
    /// Makes a tile's debris. The motion is that of its piece, if it was in one.
    std::function<void(const PieceTile&, const std::optional<PieceMotion>&)> on_tile_broken;
};

/// Says whether the edit changed anything. One that did not is neither numbered nor sent.
bool apply_edit(GroundState& ground, const Edit& edit, const std::string& by = {});

/// Each of these changes the world at once, and what that cuts loose falls when the ground next settles. `by`
/// is the player who is credited with it. Carves also bite into pieces.
void carve(const GroundContext& context, const Carve& disc, const std::string& by);
void fill(const GroundContext& context, const Fill& disc, const std::string& by);
inline void carve(const GroundContext& context, const Carve& disc) {
    carve(context, disc, {});
}
inline void fill(const GroundContext& context, const Fill& disc) {
    fill(context, disc, {});
}
/// It spares what is in a shadow.
void carve_in_sight(const GroundContext& context, const Carve& disc, const std::string& by,
                    const Mask& shadow);
void shatter(const GroundContext& context, const Shatter& block);
void restore_ground(GroundState& ground);

/// These say whether anything changed. An outline has 3 to max_edit_corners corners within reach, and carves
/// whatever the hardness. A tile is set where can_hold_tile() allows, and the old one leaves no debris.
bool carve_polygon(const GroundContext& context, const Polygon& outline, const std::string& by = {});
bool fill_polygon(const GroundContext& context, const Polygon& outline, std::optional<Color> color,
                  MaterialId material = 0);
/// It leaves pieces alone.
bool edit_by_noise(const GroundContext& context, const NoiseBand& band, std::optional<Color> color,
                   MaterialId material);
bool set_tile(const GroundContext& context, TileAddress address, std::uint32_t cell);

/// A blow on a breakable tile of a piece, or of the ground for 0.
struct TileHit {
    TileAddress address;
    EntityId piece = 0;
    int hit_points = 0;
};

/// The tile cracks, or shatters if that is the end of its material's health.
void hit_tile(const GroundContext& context, const TileHit& hit, const std::string& by = {});
/// Reports a tile that is gone, and makes its debris.
void scatter_tile(const GroundContext& context, const PieceTile& tile, EntityId piece,
                  const std::optional<PieceMotion>& motion, const std::string& by);

/// Where the cuts have added ground.
std::vector<Rect> built_areas(const GroundState& ground);

/// Empties `unsettled`, into a few rectangles that hold it all.
std::vector<Rect> take_unsettled(GroundState& ground);

/// Whether a point has left the world: below it, or too far off to come back.
inline bool is_out_of_bounds(const World& world, Vec2 point) {
    return !within_reach(point) || point.y > static_cast<float>(world.blocked().area().bottom());
}

}  // namespace rubble
