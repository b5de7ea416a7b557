#pragma once

#include <span>

#include "common/world/medium.h"
#include "server/sim/physics/physics.h"

namespace rubble {

/// Before a step, and after set_damping(): sets a dynamic body's gravity and adds to its damping by how much
/// of it is in each zone, and turns it by its buoyancy.
/// Returns whether they change its weight.
bool apply_zones(b2Body& body, Indexed<ActiveZone> zones);

}  // namespace rubble
