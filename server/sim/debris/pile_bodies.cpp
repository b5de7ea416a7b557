#include "server/sim/debris/pile_bodies.h"

#include <algorithm>
#include <cmath>

namespace rubble {
namespace {

/// From Box2D's units to the pile's.
constexpr float pile_mass_scale = unit_area_px;
constexpr float pile_impulse_scale = pile_mass_scale * px_per_metre;
constexpr float pile_inertia_scale = pile_impulse_scale * px_per_metre;

EntityId entity_id_of(b2Body& rigid) {
    return static_cast<EntityId>(rigid.GetUserData().pointer);
}

/// All of a body's fixtures have one filter.
bool stops_blocks(const b2Body& rigid) {
    return (rigid.GetFixtureList()->GetFilterData().maskBits & category::block) != 0;
}

/// The joint that pins a body to the world, if any.
b2RevoluteJoint* hinge_of(b2Body& rigid) {
    for (b2JointEdge* edge = rigid.GetJointList(); edge != nullptr; edge = edge->next) {
        if (edge->joint->GetType() == e_revoluteJoint && edge->other->GetType() == b2_staticBody)
            return static_cast<b2RevoluteJoint*>(edge->joint);
    }
    return nullptr;
}

/// A hinge at its limit holds the body as a stop under one end would.
void add_stop(b2Body& rigid, Vec2 pivot, float substeps, std::vector<pile::Support>& supports) {
    b2RevoluteJoint* hinge = hinge_of(rigid);
    if (hinge == nullptr || !hinge->IsLimitEnabled()) return;
    constexpr float near_rad = 0.002F;
    const float side = hinge->GetBodyB() == &rigid ? 1 : -1;
    const auto add = [&](float torque_sign) {
        const float torque = std::max(hinge->GetReactionTorque(substeps) * torque_sign, 0.0F);
        supports.push_back({.point = pivot + Vec2{px_per_metre, 0},
                            .normal = {0, torque_sign * side},
                            .push = torque * pile_impulse_scale});
    };
    if (hinge->GetJointAngle() < hinge->GetLowerLimit() + near_rad) add(1);
    if (hinge->GetJointAngle() > hinge->GetUpperLimit() - near_rad) add(-1);
}

}  // namespace

PileBodies::PileBodies(const Bodies& table, int substeps) : substeps_(static_cast<float>(substeps)) {
    for (std::size_t kind = 0; kind < body_kind_count; ++kind) {
        for (const Body& row : table.of_kind(static_cast<BodyKind>(kind))) {
            if (row.rigid != nullptr && row.rigid->IsEnabled() && stops_blocks(*row.rigid))
                rigids_.push_back(row.rigid);
        }
    }
    std::ranges::sort(rigids_, {}, [](b2Body* rigid) { return entity_id_of(*rigid); });
    bodies_.reserve(rigids_.size());
    for (b2Body* rigid : rigids_) {
        const Body& row = *table.find(*rigid);
        bodies_.push_back(describe(*rigid, row.bounds));
        bodies_.back().is_piece = row.kind == BodyKind::piece;
    }
}

pile::CoupledBody PileBodies::describe(b2Body& rigid, Rect bounds) const {
    const b2Fixture& first = *rigid.GetFixtureList();
    const b2AABB box = box_of(bounds.grown(1));
    pile::CoupledBody body{
        .id = entity_id_of(rigid),
        .bounds = {to_px(box.lowerBound), to_px(box.upperBound)},
        .centre = to_px(rigid.GetWorldCenter()),
        .angle = rigid.GetAngle(),
        .velocity = to_px(rigid.GetLinearVelocity()),
        .spin = rigid.GetAngularVelocity(),
        .material = {b2MixFriction(pile::block_friction, first.GetFriction()), first.GetRestitution()}};
    if (rigid.GetType() != b2_dynamicBody) return body;

    body.is_asleep = !rigid.IsAwake();
    b2RevoluteJoint* hinge = hinge_of(rigid);
    const b2Vec2 pivot = hinge != nullptr ? hinge->GetAnchorA() : rigid.GetWorldCenter();
    const b2Vec2 arm = rigid.GetWorldCenter() - pivot;
    const float mass = rigid.GetMass();
    b2Vec2 impulse = (mass * rigid.GetGravityScale() * step_seconds) * rigid.GetWorld()->GetGravity();
    float angular_impulse = b2Cross(arm, impulse);
    // Other joints are taken to pull as they did in the last tick.
    for (b2JointEdge* edge = rigid.GetJointList(); edge != nullptr; edge = edge->next) {
        b2Joint& joint = *edge->joint;
        if (&joint == hinge) continue;
        const bool is_b = joint.GetBodyB() == &rigid;
        const b2Vec2 pull = joint.GetReactionForce(is_b ? substeps_ : -substeps_);
        impulse += pull;
        angular_impulse += b2Cross((is_b ? joint.GetAnchorB() : joint.GetAnchorA()) - pivot, pull) +
                           joint.GetReactionTorque(is_b ? substeps_ : -substeps_);
    }
    const float own_inertia = rigid.GetInertia() - mass * rigid.GetLocalCenter().LengthSquared();
    if (!rigid.IsFixedRotation() && own_inertia > 0) {
        const float inertia =
            own_inertia + (hinge != nullptr ? mass * rigid.GetLocalVector(arm).LengthSquared() : 0);
        body.inverse_inertia = 1 / (inertia * pile_inertia_scale);
        body.spin_gain = angular_impulse / inertia;
    }
    if (hinge != nullptr) {
        body.centre = to_px(pivot);
        body.velocity = {};
    } else {
        body.inverse_mass = 1 / (mass * pile_mass_scale);
        body.velocity_gain = to_px((1 / mass) * impulse);
    }
    return body;
}

std::vector<Polygon> PileBodies::parts_of(std::size_t body) const {
    return rubble::parts_of(*rigids_[body]);
}

std::optional<std::size_t> PileBodies::place_of(b2Body& rigid) const {
    const auto found = std::ranges::lower_bound(bodies_, entity_id_of(rigid), {}, &pile::CoupledBody::id);
    if (found == bodies_.end() || found->id != entity_id_of(rigid)) return {};
    return found - bodies_.begin();
}

std::vector<pile::Support> PileBodies::supports_of(std::size_t body) const {
    b2Body& rigid = *rigids_[body];
    std::vector<pile::Support> supports;
    for (b2ContactEdge* edge = rigid.GetContactList(); edge != nullptr; edge = edge->next) {
        b2Contact& contact = *edge->contact;
        if (!contact.IsTouching() || !contact.IsEnabled()) continue;
        b2WorldManifold touch{};
        contact.GetWorldManifold(&touch);
        const float side = contact.GetFixtureB()->GetBody() == &rigid ? 1 : -1;
        const b2Manifold& manifold = *contact.GetManifold();
        for (int i = 0; i < manifold.pointCount; ++i) {
            supports.push_back({place_of(*edge->other), to_px(touch.points[i]),
                                Vec2{touch.normal.x, touch.normal.y} * side, contact.GetFriction(),
                                manifold.points[i].normalImpulse * substeps_ * pile_impulse_scale,
                                -manifold.points[i].tangentImpulse * substeps_ * pile_impulse_scale});
        }
    }
    add_stop(rigid, bodies_[body].centre, substeps_, supports);
    return supports;
}

void PileBodies::apply(std::span<const pile::Reaction> reactions) const {
    for (std::size_t i = 0; i < reactions.size(); ++i) {
        const pile::Reaction& reaction = reactions[i];
        b2Body& rigid = *rigids_[i];
        if (reaction.wakes) rigid.SetAwake(true);
        if (reaction.impulse == Vec2{} && reaction.angular_impulse == 0) continue;
        // As a force, it cancels gravity in every substep. Waking the body would keep it from ever sleeping.
        const b2Vec2 pivot = to_metres(bodies_[i].centre);
        const Vec2 force = reaction.impulse * (ticks_per_second / pile_impulse_scale);
        rigid.ApplyForce({force.x, force.y}, pivot, false);
        rigid.ApplyTorque(reaction.angular_impulse * (ticks_per_second / pile_inertia_scale), false);
        constexpr float least_shift_px = 0.01F;
        if (length(reaction.shift) + std::abs(reaction.turn) * px_per_metre < least_shift_px) continue;
        const b2Vec2 origin = pivot + b2Mul(b2Rot(reaction.turn), rigid.GetPosition() - pivot);
        rigid.SetTransform(origin + to_metres(reaction.shift), rigid.GetAngle() + reaction.turn);
    }
}

}  // namespace rubble
