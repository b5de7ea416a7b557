#include "server/sim/seesaws/loads.h"

#include <map>
#include <set>

#include <box2d/b2_distance.h>

#include "server/sim/physics/joint_access.h"
#include "server/sim/physics/stepper.h"

namespace rubble {
namespace {

constexpr float load_reach_px = 1;

/// The distance between a contact's shapes. Box2D's own test of touching would drop a load that bounces by a
/// hair.
b2DistanceOutput gap_of(b2Contact& contact) {
    b2DistanceInput input;
    input.proxyA.Set(contact.GetFixtureA()->GetShape(), 0);
    input.proxyB.Set(contact.GetFixtureB()->GetShape(), 0);
    input.transformA = contact.GetFixtureA()->GetBody()->GetTransform();
    input.transformB = contact.GetFixtureB()->GetBody()->GetTransform();
    input.useRadii = false;
    b2SimplexCache cache{};
    b2DistanceOutput output{};
    b2Distance(&output, &cache, &input);
    return output;
}

/// The share of its weight with which a body bears across a contact. It fades with the gap: if it ended at
/// once, a seesaw would shiver for ever against a load that the ground holds up.
float bearing_of(b2Contact& contact) {
    if (contact.IsTouching()) return 1;
    const float gap_px = gap_of(contact).distance * px_per_metre - skin_px;
    return std::clamp(1 - gap_px / load_reach_px, 0.0F, 1.0F);
}

/// Whether the other body of a contact between two polygons lies on top of `bearer`.
bool rests_on(const b2Body& bearer, b2Contact& contact) {
    if (bearing_of(contact) == 0) return false;
    b2WorldManifold touch{};
    if (contact.IsTouching()) {
        contact.GetWorldManifold(&touch);
    } else {
        const b2DistanceOutput gap = gap_of(contact);
        touch.normal = gap.pointB - gap.pointA;
        touch.normal.Normalize();
    }
    return (contact.GetFixtureA()->GetBody() == &bearer ? touch.normal.y : -touch.normal.y) < -0.5F;
}

/// A weight that bears straight down, whichever side of the seesaw it is on and however that is turned.
Load hanging_load(const Seesaw& seesaw, Vec2 at, float weight) {
    return {{at.x - seesaw.pivot.x, 0}, weight};
}

bool is_balanced(std::span<const Load> loads, const SeesawSettings& settings) {
    double weight = 0;
    double moment = 0;
    for (const Load& load : loads) {
        weight += load.weight;
        moment += load.weight * load.arm.x;
    }
    return std::abs(moment) <= weight * settings.dead_zone;
}

/// Adds the weight of `first` and of all that hangs together with it. That is shared equally between the
/// joints that hold it up, of which those on the seesaw or on a body in `welded` bear on the seesaw.
void add_jointed_loads(const SeesawContext& context, const Seesaw& seesaw, b2Body& first,
                       const std::set<const b2Body*>& welded, std::set<const b2Body*>& counted,
                       std::vector<Load>& loads) {
    const auto is_inner = [&](b2Joint& joint) {
        return is_taut(joint) && !welded.contains(joint.GetBodyA()) && !welded.contains(joint.GetBodyB());
    };
    float weight = 0;
    float holds = 0;
    std::vector<Vec2> hooks;
    for (b2Body* body : jointed_bodies(first, is_inner)) {
        if (counted.insert(body).second) weight += context.bodies.find(*body)->weight;
        for (b2JointEdge* edge = body->GetJointList(); edge != nullptr; edge = edge->next) {
            b2Joint& joint = *edge->joint;
            const bool is_hook = welded.contains(edge->other);
            if (!is_taut(joint) || (!is_hook && is_dynamic(*edge->other))) continue;
            ++holds;
            if (is_hook)
                hooks.push_back(to_px(joint.GetBodyA() == body ? joint.GetAnchorB() : joint.GetAnchorA()));
        }
    }

    for (const Vec2 hook : hooks) loads.push_back(hanging_load(seesaw, hook, weight / holds));
}

/// Adds a body that is welded to the seesaw, and what stands on it.
void add_welded_loads(const SeesawContext& context, const Seesaw& seesaw, b2Body& rigid,
                      const std::set<const b2Body*>& welded, std::set<const b2Body*>& counted,
                      std::vector<Load>& loads) {
    const auto add = [&](b2Body& body) {
        if (counted.insert(&body).second)
            loads.push_back(
                hanging_load(seesaw, to_px(body.GetWorldCenter()), context.bodies.find(body)->weight));
    };
    add(rigid);
    for (b2ContactEdge* edge = rigid.GetContactList(); edge != nullptr; edge = edge->next) {
        if (is_dynamic(*edge->other) && !welded.contains(edge->other) && rests_on(rigid, *edge->contact))
            add(*edge->other);
    }
    const Body& row = *context.bodies.find(rigid);
    context.bodies.query(row.bounds.grown(2), {BodyKind::character}, [&](const Body& rider) {
        if (find_component(context.characters, rider.id)->state.support == row.id &&
            !context.bodies.obstacle(seesaw.id).overlaps(rider.bounds, load_reach_px))
            loads.push_back(hanging_load(seesaw, rider.centre, rider.weight));
    });
}

}  // namespace

std::vector<Load> loads_on(const SeesawContext& context, const Seesaw& seesaw) {
    std::vector<Load> loads = seesaw.block_loads;
    const Obstacle& obstacle = context.bodies.obstacle(seesaw.id);
    context.bodies.query(obstacle.bounds.grown(2), {BodyKind::character}, [&](const Body& body) {
        if (!obstacle.overlaps(body.bounds, load_reach_px)) return;
        const MoveState& state = find_component(context.characters, body.id)->state;
        // A rider's anchor does not waver with the rounding of its place to whole pixels.
        const Vec2 arm = state.support == seesaw.id ? to_vec(state.anchor) * (1.0F / subpixels_per_px)
                                                    : obstacle.frame.to_local(to_vec(state.centre));
        loads.push_back({arm, body.weight});
    });
    std::set<const b2Body*> counted;
    std::vector<Load> jointed;
    const std::vector<b2Body*> frame = jointed_bodies(*seesaw.body, is_weld);
    const std::set<const b2Body*> welded(frame.begin(), frame.end());
    for (b2Body* body : std::span(frame).subspan(1))
        add_welded_loads(context, seesaw, *body, welded, counted, jointed);

    std::map<EntityId, float> bearings;
    for (b2ContactEdge* edge = seesaw.body->GetContactList(); edge != nullptr; edge = edge->next) {
        float& bearing = bearings[context.bodies.find(*edge->other)->id];
        if (bearing < 1) bearing = std::max(bearing, bearing_of(*edge->contact));
    }
    for (const auto& [id, bearing] : bearings) {
        const Body& body = *context.bodies.find(id);
        if (bearing > 0 && counted.insert(body.rigid).second)
            loads.push_back(
                {obstacle.frame.to_local(to_px(body.rigid->GetWorldCenter())), body.weight * bearing});
    }
    for (b2Body* body : frame) {
        for (b2JointEdge* edge = body->GetJointList(); edge != nullptr; edge = edge->next) {
            if (is_dynamic(*edge->other) && !counted.contains(edge->other) && is_taut(*edge->joint))
                add_jointed_loads(context, seesaw, *edge->other, welded, counted, jointed);
        }
    }
    // What is always there must not keep a balanced wheel from coasting.
    if (!is_balanced(jointed, seesaw.settings)) loads.insert(loads.end(), jointed.begin(), jointed.end());
    return loads;
}

void carry_cargo(const Seesaw& seesaw, b2Vec2 velocity_change, float spin_change) {
    if (velocity_change == b2Vec2(0, 0) && spin_change == 0) return;
    std::vector<b2Body*> stack{seesaw.body};
    std::set<const b2Body*> carried;
    for (std::size_t i = 0; i < stack.size(); ++i) {
        for (b2ContactEdge* edge = stack[i]->GetContactList(); edge != nullptr; edge = edge->next) {
            b2Body& body = *edge->other;
            if (!is_a(body, category::prop) || body.GetType() != b2_dynamicBody ||
                !rests_on(*stack[i], *edge->contact) || !carried.insert(&body).second)
                continue;
            stack.push_back(&body);
            const b2Vec2 arm = body.GetWorldCenter() - seesaw.body->GetPosition();
            if (seesaw.shiver.is_shivering()) {
                wake_quietly(body);
            } else {
                body.SetAwake(true);
            }
            body.ApplyLinearImpulseToCenter(body.GetMass() * (velocity_change + b2Cross(spin_change, arm)),
                                            false);
            body.ApplyAngularImpulse(central_inertia(body) * spin_change, false);
        }
    }
}

}  // namespace rubble
