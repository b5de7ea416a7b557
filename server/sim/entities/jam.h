#pragma once

#include "common/world/world.h"
#include "server/sim/entities/bodies.h"

namespace rubble {

/// Whether a kinematic body, put where `moved` is, would press something into the ground, a platform or
/// another such body, through any chain of loose bodies and characters, or would pull a joint apart.
bool would_jam(const Bodies& bodies, const World& world, const Body& pusher, const Obstacle& moved);

}  // namespace rubble
