#pragma once

#include "common/world/level.h"
#include "server/sim/physics/physics.h"

namespace rubble {

/// Gives Box2D the upward faces of a level's platforms, which never change.
void make_platforms(b2World& physics, const Level& level);

}  // namespace rubble
