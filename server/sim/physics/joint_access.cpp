#include "server/sim/physics/joint_access.h"

#include <algorithm>
#include <cmath>
#include <set>

namespace rubble {
namespace {

// A derived class may name a protected member, and the pointer to it then serves for any object of the base.

struct DistanceMembers : b2DistanceJoint {
    static constexpr auto direction = &DistanceMembers::m_u;
};

struct PrismaticMembers : b2PrismaticJoint {
    static constexpr auto axis = &PrismaticMembers::m_axis;
    static constexpr auto across = &PrismaticMembers::m_perp;
    static constexpr auto reference_angle = &PrismaticMembers::m_referenceAngle;
};

struct RevoluteMembers : b2RevoluteJoint {
    static constexpr auto reference_angle = &RevoluteMembers::m_referenceAngle;
};

struct WeldMembers : b2WeldJoint {
    static constexpr auto impulse = &WeldMembers::m_impulse;
    static constexpr auto reference_angle = &WeldMembers::m_referenceAngle;
};

/// Body B's angle less body A's, when the joint is at rest. Null for a joint that ignores angles.
float* reference_angle_of(b2Joint& joint) {
    switch (joint.GetType()) {
        case e_revoluteJoint:
            return &(static_cast<b2RevoluteJoint&>(joint).*RevoluteMembers::reference_angle);
        case e_weldJoint: return &(static_cast<b2WeldJoint&>(joint).*WeldMembers::reference_angle);
        case e_prismaticJoint:
            return &(static_cast<b2PrismaticJoint&>(joint).*PrismaticMembers::reference_angle);
        default: return nullptr;
    }
}

}  // namespace

b2Joint* create_joint(b2World& physics, const b2JointDef& definition) {
    b2Joint* joint = physics.CreateJoint(&definition);
    if (definition.type == e_distanceJoint)
        (static_cast<b2DistanceJoint*>(joint)->*DistanceMembers::direction).SetZero();
    if (definition.type == e_prismaticJoint) {
        (static_cast<b2PrismaticJoint*>(joint)->*PrismaticMembers::axis).SetZero();
        (static_cast<b2PrismaticJoint*>(joint)->*PrismaticMembers::across).SetZero();
    }
    return joint;
}

void add_weld_impulse(b2WeldJoint& weld, b2Vec2 linear, float angular) {
    weld.*WeldMembers::impulse += b2Vec3(linear.x, linear.y, angular);
}

void wrap_angle(b2Body& body) {
    if (std::abs(body.GetAngle()) <= 2 * b2_pi) return;
    const float wrapped = to_radians(wrap_degrees(to_degrees(body.GetAngle())));
    const float change = wrapped - body.GetAngle();
    body.SetTransform(body.GetPosition(), wrapped);
    for (b2JointEdge* edge = body.GetJointList(); edge != nullptr; edge = edge->next) {
        if (float* reference = reference_angle_of(*edge->joint))
            *reference += edge->joint->GetBodyB() == &body ? change : -change;
    }
}

Vec2 stretch_of(b2Joint& joint) {
    const b2Vec2 apart = joint.GetAnchorB() - joint.GetAnchorA();
    if (joint.GetType() == e_distanceJoint) {
        const float longest = static_cast<b2DistanceJoint&>(joint).GetMaxLength();
        return apart.Length() > longest ? to_px((1 - longest / apart.Length()) * apart) : Vec2{};
    }
    if (joint.GetType() != e_prismaticJoint) return to_px(apart);
    const auto& slider = static_cast<b2PrismaticJoint&>(joint);
    const b2Vec2 axis = joint.GetBodyA()->GetWorldVector(slider.GetLocalAxisA());
    float along = b2Dot(apart, axis);
    if (slider.IsLimitEnabled()) along = std::clamp(along, slider.GetLowerLimit(), slider.GetUpperLimit());
    return to_px(apart - along * axis);
}

bool is_taut(b2Joint& joint) {
    if (joint.GetType() != e_distanceJoint) return true;
    const auto& line = static_cast<b2DistanceJoint&>(joint);
    return line.GetStiffness() > 0 || (line.GetMaxLength() - line.GetCurrentLength()) * px_per_metre < 1;
}

std::vector<b2Body*> jointed_bodies(b2Body& first, const std::function<bool(b2Joint&)>& follows) {
    std::vector<b2Body*> found{&first};
    std::set<const b2Body*> seen{&first};
    for (std::size_t i = 0; i < found.size(); ++i) {
        for (b2JointEdge* edge = found[i]->GetJointList(); edge != nullptr; edge = edge->next) {
            if (is_dynamic(*edge->other) && follows(*edge->joint) && seen.insert(edge->other).second)
                found.push_back(edge->other);
        }
    }
    return found;
}

}  // namespace rubble
