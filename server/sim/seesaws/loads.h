#pragma once

#include <vector>

#include "server/sim/physics/physics.h"
#include "server/sim/seesaws/seesaws.h"

namespace rubble {

/// The characters, props and blocks within a pixel of a seesaw, and what is jointed to it.
std::vector<Load> loads_on(const SeesawContext& context, const Seesaw& seesaw);

/// Passes a change in a seesaw's velocities on to the props stacked on it, so that a sudden stop, start or
/// turn neither flings them nor jerks it from under them. A seesaw that only shivers does not disturb them,
/// so that they are calmed in time.
void carry_cargo(const Seesaw& seesaw, b2Vec2 velocity_change, float spin_change);

}  // namespace rubble
