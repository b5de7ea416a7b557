#include "server/sim/joints/rigid_joint.h"

namespace rubble {
namespace {

/// The bodies are left alone at rest: an end that is drawn apart from the other stays so.
b2Joint* make_hinge(const JointDefinition& definition, b2Body& a, b2Body& b, float unit_force) {
    b2RevoluteJointDef hinge;
    hinge.Initialize(&b, &a, to_metres((definition.a.point + definition.b.point) * 0.5F));
    hinge.enableLimit = definition.lower_limit < definition.upper_limit;
    hinge.lowerAngle = hinge.enableLimit ? to_radians(definition.lower_limit) : 0;
    hinge.upperAngle = hinge.enableLimit ? to_radians(definition.upper_limit) : 0;
    hinge.enableMotor = definition.motor_speed != 0;
    hinge.motorSpeed = to_radians(definition.motor_speed);
    hinge.maxMotorTorque = definition.motor_force * unit_force;
    return a.GetWorld()->CreateJoint(&hinge);
}

b2Joint* make_slider(const JointDefinition& definition, b2Body& a, b2Body& b, float unit_force) {
    const Vec2 axis =
        length(definition.axis) > 0.001F ? definition.axis * (1 / length(definition.axis)) : Vec2{1, 0};
    b2PrismaticJointDef slider;
    slider.Initialize(&b, &a, to_metres(definition.a.point), {axis.x, axis.y});
    slider.enableLimit = definition.lower_limit < definition.upper_limit;
    slider.lowerTranslation = slider.enableLimit ? definition.lower_limit / px_per_metre : 0;
    slider.upperTranslation = slider.enableLimit ? definition.upper_limit / px_per_metre : 0;
    slider.enableMotor = definition.motor_speed != 0;
    slider.motorSpeed = definition.motor_speed / px_per_metre;
    slider.maxMotorForce = definition.motor_force * unit_force;
    return a.GetWorld()->CreateJoint(&slider);
}

b2Joint* make_weld(const JointDefinition& definition, b2Body& a, b2Body& b) {
    b2WeldJointDef weld;
    weld.Initialize(&b, &a, to_metres((definition.a.point + definition.b.point) * 0.5F));
    return a.GetWorld()->CreateJoint(&weld);
}

b2Joint* make_rope_or_spring(const JointDefinition& definition, b2Body& a, b2Body& b) {
    b2DistanceJointDef line;
    line.Initialize(&b, &a, to_metres(definition.b.point), to_metres(definition.a.point));
    line.collideConnected = true;
    line.length = std::max(definition.length_px, 1.0F) / px_per_metre;
    line.minLength = 0;
    // Box2D's own "no limit" overflows, which between two bodies without mass gives speeds that are not
    // numbers.
    constexpr float out_of_reach_m = 1e6F;
    line.maxLength = definition.kind == JointKind::rope ? line.length : out_of_reach_m;
    if (definition.kind == JointKind::spring)
        b2LinearStiffness(line.stiffness, line.damping, definition.stiffness_hz, definition.damping, &b, &a);
    return a.GetWorld()->CreateJoint(&line);
}

}  // namespace

b2Joint* make_rigid_joint(const JointDefinition& definition, b2Body& a, b2Body& b, float unit_force) {
    switch (definition.kind) {
        case JointKind::hinge: return make_hinge(definition, a, b, unit_force);
        case JointKind::slider: return make_slider(definition, a, b, unit_force);
        case JointKind::weld: return make_weld(definition, a, b);
        default: return make_rope_or_spring(definition, a, b);
    }
}

}  // namespace rubble
