#pragma once

#include <span>

#include "common/world/medium.h"
#include "server/sim/physics/physics.h"

namespace rubble {

/// Before a step: sets a dynamic body's gravity and damping by how much of it is in each zone, and turns it
/// by its lift.
void apply_zones(b2Body& body, std::span<const ActiveZone> zones);

}  // namespace rubble
