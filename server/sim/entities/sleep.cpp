#include "server/sim/entities/sleep.h"

#include <algorithm>
#include <cmath>
#include <set>

#include "server/sim/physics/joint_access.h"
#include "server/sim/physics/stepper.h"

namespace rubble {
namespace {

/// A body that has lingered less than this has only just come, or been pushed.
constexpr auto newcomer_steps = static_cast<std::uint32_t>(2 * ticks_per_second);

/// The damping, in 1/s, that slows something by a steady 8 px/s². That soon ends a small swing, and hardly
/// touches a great one.
float friction_damping(float metres_per_s) {
    constexpr float friction_px_per_s2 = 8;
    return friction_px_per_s2 / std::max(metres_per_s * px_per_metre, friction_px_per_s2);
}

float swing_damping(float metres_per_s) {
    constexpr float air_drag = 0.1F;
    return air_drag + friction_damping(metres_per_s);
}

bool is_still(const Bodies& bodies, const Body& body) {
    constexpr auto still_steps = static_cast<std::uint32_t>(2 * ticks_per_second);
    const b2Body& rigid = *body.rigid;
    // Well under what it gains in one tick of falling, since its support may only just have gone.
    const float slow =
        std::max(b2_linearSleepTolerance, rigid.GetWorld()->GetGravity().Length() * step_seconds / 8);
    // What is wedged may have a speed that takes it nowhere.
    if (bodies.steps_at_rest(body) >= 3 * still_steps) return true;
    return bodies.steps_at_rest(body) >= still_steps && rigid.GetLinearVelocity().Length() < slow &&
           std::abs(rigid.GetAngularVelocity()) < 4 * b2_angularSleepTolerance;
}

/// The dynamic bodies that Box2D solves together with one.
std::vector<b2Body*> island_of(b2Body& first, std::set<const b2Body*>& seen) {
    std::vector<b2Body*> island;
    const auto add = [&](b2Body* body) {
        if (is_dynamic(*body) && body->IsEnabled() && seen.insert(body).second) island.push_back(body);
    };
    add(&first);
    for (std::size_t next = 0; next < island.size();) {
        b2Body& body = *island[next++];
        for (b2ContactEdge* edge = body.GetContactList(); edge != nullptr; edge = edge->next) {
            if (is_pressing(*edge->contact)) add(edge->other);
        }
        for (b2JointEdge* edge = body.GetJointList(); edge != nullptr; edge = edge->next) add(edge->other);
    }
    return island;
}

bool has_running_motor(const b2Joint& joint) {
    const auto runs = [](const auto& one) { return one.IsMotorEnabled() && one.GetMotorSpeed() != 0; };
    if (joint.GetType() == e_revoluteJoint) return runs(static_cast<const b2RevoluteJoint&>(joint));
    return joint.GetType() == e_prismaticJoint && runs(static_cast<const b2PrismaticJoint&>(joint));
}

/// A kinematic seesaw's turning does not count, since its loads cause that.
bool is_steered(const b2Body& body) {
    return body.GetType() == b2_kinematicBody &&
           (body.GetLinearVelocity() != b2Vec2(0, 0) ||
            (body.GetAngularVelocity() != 0 && !is_a(body, category::seesaw)));
}

/// Otherwise two that go round and round would each be the other's reason.
bool is_newcomer(const Body& body) {
    constexpr std::uint32_t most_departures = 8;
    return body.lingering.steps < newcomer_steps && body.lingering.departures < most_departures;
}

/// Whether a motor, a lift or a body that has just come gives it a reason to move.
bool is_driven(const Bodies& bodies, b2Body& body) {
    for (b2JointEdge* edge = body.GetJointList(); edge != nullptr; edge = edge->next) {
        if (has_running_motor(*edge->joint) || is_steered(*edge->other)) return true;
    }
    for (b2ContactEdge* edge = body.GetContactList(); edge != nullptr; edge = edge->next) {
        if (!is_pressing(*edge->contact)) continue;
        if (is_steered(*edge->other) ||
            (is_simulated(*edge->other) && is_newcomer(*bodies.find(*edge->other))))
            return true;
    }
    return false;
}

/// What loses nothing at a bounce is meant to go on.
bool is_pressed(const Bodies& bodies, const Body& body) {
    for (b2ContactEdge* edge = body.rigid->GetContactList(); edge != nullptr; edge = edge->next) {
        const b2Contact& contact = *edge->contact;
        if (is_pressing(contact) &&
            (contact.GetRestitution() < 1 ||
             body.rigid->GetLinearVelocity().Length() < contact.GetRestitutionThreshold()))
            return true;
    }
    return bodies.was_burdened(body);
}

}  // namespace

std::set<const b2Body*> swinging_bodies(b2World& physics) {
    std::set<const b2Body*> swinging;
    if (physics.GetGravity().y == 0) return swinging;
    for (b2Joint* joint = physics.GetJointList(); joint != nullptr; joint = joint->GetNext()) {
        if (is_weld(*joint)) continue;
        for (b2Body* end : {joint->GetBodyA(), joint->GetBodyB()}) {
            if (!is_simulated(*end) || swinging.contains(end)) continue;
            for (const b2Body* welded : jointed_bodies(*end, is_weld)) swinging.insert(welded);
        }
    }
    return swinging;
}

void set_damping(const Body& body, bool swings) {
    b2Body& rigid = *body.rigid;
    if (!is_simulated(rigid)) return;
    // Otherwise a ball rolls, and a round piece in a hollow rocks, for ever.
    const float rim_metres =
        static_cast<float>(std::max(body.bounds.width, body.bounds.height)) / 2 / px_per_metre;
    const float rolling =
        body.kind == BodyKind::piece || is_round(*rigid.GetFixtureList())
            ? 0.3F + 1.5F * friction_damping(std::abs(rigid.GetAngularVelocity()) * rim_metres)
            : 0;
    rigid.SetLinearDamping(swings ? swing_damping(rigid.GetLinearVelocity().Length()) : 0);
    rigid.SetAngularDamping(rolling + (swings ? swing_damping(std::abs(rigid.GetAngularVelocity())) : 0));
}

void calm_if_lingering(Bodies& bodies, const Body& body, bool is_in_zone) {
    constexpr auto driven_after_steps = static_cast<std::uint32_t>(5 * ticks_per_second);
    b2Body& rigid = *body.rigid;
    if (!is_simulated(rigid)) return;
    const auto [place, steps, departures] = body.lingering;
    if (steps + departures > 0 &&
        (was_disturbed(rigid) || (steps > driven_after_steps && is_driven(bodies, rigid))))
        return bodies.set_lingering(body.id, {});
    // The neighbourhood grows until it holds any circuit, as through a pool and back by its open side.
    const float neighbourhood_px = 64 + 8 * static_cast<float>(departures);
    if (steps > 0 && length(body.centre - place) > neighbourhood_px)
        return bodies.set_lingering(body.id, {.departures = is_driven(bodies, rigid) ? 0 : departures + 1});
    const float overdue_s = body.lingering.overdue_s();
    if (overdue_s == 0 && !bodies.is_review_step()) return;
    if (!is_in_zone && !is_pressed(bodies, body)) return;
    if (bodies.is_review_step()) {
        bodies.set_lingering(body.id,
                             {steps > 0 ? place : body.centre, steps + Bodies::steps_per_review, departures});
    }
    rigid.SetLinearDamping(rigid.GetLinearDamping() + overdue_s * overdue_s);
    rigid.SetAngularDamping(rigid.GetAngularDamping() + overdue_s * overdue_s);
}

void sleep_still_bodies(Bodies& bodies) {
    if (!bodies.is_review_step()) return;
    std::set<const b2Body*> seen;
    bodies.query(everywhere, rigid_kinds, [&](const Body& body) {
        if (!is_simulated(*body.rigid)) {
            // Only a sleep that lasts ends its lingering. It is no newcomer to whatever wakes it.
            if (bodies.steps_since_move(body) >= Bodies::steps_per_review)
                bodies.set_lingering(body.id, {body.centre, newcomer_steps});
            // Once it is woken, it must have time to start moving.
            return bodies.restart_rest(body.id);
        }
        if (!is_still(bodies, body)) return;
        const std::vector<b2Body*> island = island_of(*body.rigid, seen);
        if (!std::ranges::all_of(island,
                                 [&](b2Body* rigid) { return is_still(bodies, *bodies.find(*rigid)); }))
            return;
        for (b2Body* rigid : island) {
            put_to_sleep(*rigid);
            bodies.restart_rest(bodies.find(*rigid)->id);
        }
    });
}

}  // namespace rubble
