#pragma once

#include <span>

#include "common/world/mask.h"
#include "server/sim/seesaws/seesaw.h"

namespace rubble {

/// For each rigid seesaw with `hits_ground` that can reach one of the `changed` rectangles, sets its hinge's
/// limits to where its outer half meets the ground. The inner half may overlap its stand.
void set_ground_stops(std::span<Seesaw> seesaws, const Mask& blocked, std::span<const Rect> changed);

}  // namespace rubble
