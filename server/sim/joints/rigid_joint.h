#pragma once

#include "common/world/level_joints.h"
#include "server/sim/physics/physics.h"

namespace rubble {

/// Box2D's joint for a definition. Its body A is `b`, so that its angles and motors are those of `a` against
/// `b`. `unit_force` is a crate's weight.
b2Joint* make_rigid_joint(const JointDefinition& definition, b2Body& a, b2Body& b, float unit_force);

}  // namespace rubble
