#pragma once

#include <functional>
#include <vector>

#include "server/sim/physics/physics.h"

// What Rubble needs of Box2D's joints that their public interface lacks.
namespace rubble {

/// Makes a joint whose reaction can be read at once. Box2D works that out from members that it first sets
/// when it solves the joint.
b2Joint* create_joint(b2World& physics, const b2JointDef& definition);

/// Adds to the impulse that a weld gave its body B in the last step, which is where the next step starts
/// from. `angular` is about the anchor.
void add_weld_impulse(b2WeldJoint& weld, b2Vec2 linear, float angular);

/// Takes whole turns off a body's angle, which would lose precision as it grew. Its joints feel nothing.
void wrap_angle(b2Body& body);

/// How far a joint's anchor B is beyond where the joint allows, in px.
Vec2 stretch_of(b2Joint& joint);

/// False only for a slack rope.
bool is_taut(b2Joint& joint);

/// `first`, and then the dynamic bodies that hang together with it by joints that pass `follows`.
std::vector<b2Body*> jointed_bodies(b2Body& first, const std::function<bool(b2Joint&)>& follows);

inline bool is_weld(const b2Joint& joint) {
    return joint.GetType() == e_weldJoint;
}

}  // namespace rubble
