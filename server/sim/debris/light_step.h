#pragma once

#include "server/sim/debris/debris.h"

namespace rubble {

/// Moves the light blocks by a tick, and tells seesaws which lie on them. Dooms those that left the world,
/// and returns their number.
int step_light_blocks(const DebrisContext& context);

/// Lifts light blocks out of new ground, and dooms those that are buried too deep.
void free_buried_light_blocks(const DebrisContext& context);

}  // namespace rubble
