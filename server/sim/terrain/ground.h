#pragma once

#include <functional>
#include <vector>

#include "common/world/command.h"
#include "common/world/limits.h"
#include "common/world/world.h"
#include "server/sim/entities/event_log.h"

namespace rubble {

/// The static world, and the record of its changes.
struct Ground {
    World world;
    std::uint32_t edit_count = 0;
    /// Of this step.
    std::vector<Edit> edits;
    /// Where it has changed since what stands on it was last settled.
    std::vector<Rect> unsettled;
};

struct GroundContext {
    Ground& ground;
    EventLog& events;
    std::function<void(TileAddress)> on_tile_broken;
};

/// Each of these changes the world at once.
void carve(const GroundContext& context, const Carve& disc);
void fill(const GroundContext& context, const Fill& disc);
void shatter(const GroundContext& context, const Shatter& block);
void break_tile(const GroundContext& context, TileAddress address);
void restore_ground(Ground& ground);

/// Empties `unsettled`, into a few rectangles that hold it all.
std::vector<Rect> take_unsettled(Ground& ground);

/// Whether a point has left the world: below it, or too far off to come back.
inline bool is_out_of_bounds(const World& world, Vec2 point) {
    return !within_reach(point) || point.y > static_cast<float>(world.blocked().area().bottom());
}

}  // namespace rubble
