#pragma once

#include "server/sim/physics/physics.h"

// Box2D solves one constraint at a time, a few times over. That leaves too much error where a load must pass
// along many joints, or through a body far lighter than itself. These correct both, after each of its steps.
namespace rubble {

/// Makes bodies that are welded together move as one.
void stiffen_welds(b2World& physics);

/// Stops a heavy body that is squeezing a light one into the ground, a platform or a kinematic body.
void relieve_squeezed_bodies(b2World& physics);

}  // namespace rubble
