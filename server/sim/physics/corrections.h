#pragma once

#include <span>

#include "server/sim/physics/physics.h"

// The solver takes one constraint at a time, a few times over. That leaves too much error where a load must
// pass along many joints, or through a body far lighter than itself. These correct both, after each sub-step.
namespace rubble {

/// Within a step: moves and turns an awake body about its centre of mass, and does not change its speed.
void nudge(b2Body& body, b2Vec2 shift, float turn);

/// Makes bodies that are welded together move as one.
void stiffen_welds(std::span<b2Joint* const> awake_joints);

/// Stops a heavy body that is squeezing a light one into the ground, a platform or a kinematic body.
void relieve_squeezed_bodies(std::span<b2Contact* const> pressing);

}  // namespace rubble
