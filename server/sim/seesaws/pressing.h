#pragma once

#include "server/sim/seesaws/seesaws.h"

namespace rubble {

/// Whether a move would push a character that has nowhere to give way to.
bool would_crush_character(const SeesawContext& context, const Seesaw& seesaw, Pose from, Pose to);

/// The same, or whether it would drive further into a prop that has stopped giving way, or jam a chain of
/// them.
bool would_crush(const SeesawContext& context, const Seesaw& seesaw, Pose from, Pose to);

}  // namespace rubble
