#pragma once

#include <span>

#include "common/world/mask.h"
#include "server/sim/seesaws/seesaw.h"
#include "server/sim/seesaws/seesaws.h"

// What stops a seesaw short: the ground, and things that it would crush.
namespace rubble {

/// For each rigid seesaw with `hits_ground` that can reach one of the `changed` rectangles, sets its hinge's
/// limits to where its outer half meets the ground. The inner half may overlap its stand.
void set_ground_stops(std::span<Seesaw> seesaws, const Mask& blocked, std::span<const Rect> changed);

/// Whether a move would push a character that has nowhere to give way to.
bool would_crush_character(const SeesawContext& context, const Seesaw& seesaw, Pose from, Pose to);

/// The same, or whether it would jam props or pieces.
bool would_crush(const SeesawContext& context, const Seesaw& seesaw, Pose from, Pose to);

}  // namespace rubble
