#pragma once

#include "common/world/command.h"
#include "common/world/limits.h"
#include "common/world/world.h"

namespace rubble {

struct Stage;

/// Each of these changes the world at once. Call settle_ground() before the step ends.
void carve(Stage& stage, const Carve& disc);
void fill(Stage& stage, const Fill& disc);
void shatter(Stage& stage, const Shatter& block);
void break_tile(Stage& stage, TileAddress address);
void restore_ground(Stage& stage);

/// Brings colliders, the distance field and all that stood on or in the edited ground up to date.
void settle_ground(Stage& stage);

/// Whether a point has left the world: below it, or too far off to come back.
inline bool is_out_of_bounds(const World& world, Vec2 point) {
    return !within_reach(point) || point.y > static_cast<float>(world.blocked().area().bottom());
}

}  // namespace rubble
