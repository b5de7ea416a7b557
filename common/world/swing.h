#pragma once

#include "common/world/build.h"

// A character on a rope is a pendulum. Lengths are in subpixels, and speeds in subpixels a tick.
namespace rubble {

/// From a rope's point to a character whose centre is at `centre`.
int rope_reach(const MoveState& state, Pixel centre);

/// Climbs the rope, and turns `state.velocity` so that the rope holds. Gives the tick's movement. `hauled` is
/// how far the rope's point has moved in this tick.
Pixel swing_on_rope(MoveState& state, int climb, const Build& build, int hauled);

}  // namespace rubble
