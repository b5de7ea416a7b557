#include "server/sim/seesaws/loads.h"

#include <box2d/b2_distance.h>

namespace rubble {
namespace {

constexpr float load_reach_px = 1;

/// Box2D's own test is stricter, and would drop a load that bounces by a hair.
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

bool is_within_load_reach(b2Contact& contact) {
    return contact.IsTouching() || gap_of(contact).distance * px_per_metre <= load_reach_px + skin_px;
}

/// For a contact between two polygons.
bool rests_on(const b2Body& bearer, b2Contact& contact) {
    if (!is_within_load_reach(contact)) return false;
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

/// Adds a body to a list that does not have it yet, and says whether it did.
bool add_once(std::vector<b2Body*>& bodies, b2Body* body) {
    if (std::find(bodies.begin(), bodies.end(), body) != bodies.end()) return false;
    bodies.push_back(body);
    return true;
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
    std::vector<b2Body*> counted;
    for (b2ContactEdge* edge = seesaw.body->GetContactList(); edge != nullptr; edge = edge->next) {
        if (!is_within_load_reach(*edge->contact) || !add_once(counted, edge->other)) continue;
        loads.push_back({obstacle.frame.to_local(to_px(edge->other->GetWorldCenter())),
                         context.bodies.find(*edge->other)->weight});
    }
    return loads;
}

void carry_cargo(b2Body& seesaw, b2Vec2 velocity_change, float spin_change) {
    std::vector<b2Body*> stack{&seesaw};
    for (std::size_t i = 0; i < stack.size(); ++i) {
        for (b2ContactEdge* edge = stack[i]->GetContactList(); edge != nullptr; edge = edge->next) {
            b2Body& body = *edge->other;
            if (!is_a(body, category::prop) || body.GetType() != b2_dynamicBody ||
                !rests_on(*stack[i], *edge->contact) || !add_once(stack, &body))
                continue;
            const b2Vec2 arm = body.GetWorldCenter() - seesaw.GetPosition();
            body.SetLinearVelocity(body.GetLinearVelocity() + velocity_change + b2Cross(spin_change, arm));
            body.SetAngularVelocity(body.GetAngularVelocity() + spin_change);
        }
    }
}

}  // namespace rubble
