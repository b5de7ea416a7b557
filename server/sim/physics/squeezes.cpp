// When a heavy body lands on a light one that lies on the ground, each of Box2D's iterations takes only the
// light one's share off the heavy one's speed, so the light one is driven into the ground, or through a thin
// ledge. The cure is shock propagation (Guendelman, Bridson and Fedkiw, 2003): a body that cannot give way is
// taken to have infinite mass, and the contact is solved again for the heavy body alone. That is done only
// where the overlap shows that Box2D is failing, so ordinary contacts keep their true dynamics.

#include <algorithm>

#include "server/sim/physics/corrections.h"

namespace rubble {
namespace {

/// Box2D copes with a smaller ratio of masses.
constexpr float squeezing_ratio = 6;
/// In metres. Box2D takes a smaller overlap as solved.
constexpr float allowed_overlap = 3 * b2_linearSlop;
constexpr int most_bodies_between = 3;

/// The static or kinematic body that keeps a body from going some way, directly or through others.
const b2Body* backstop_of(b2Body& body, b2Vec2 way, int bodies_between) {
    // What is met at a flatter angle lets it slide aside.
    constexpr float least_backing = 0.8F;
    for (b2ContactEdge* edge = body.GetContactList(); edge != nullptr; edge = edge->next) {
        if (!is_pressing(*edge->contact) ||
            b2Dot(manifold_from(body, *edge->contact).normal, way) < least_backing)
            continue;
        if (!is_dynamic(*edge->other)) return edge->other;
        if (bodies_between == 0) continue;
        if (const b2Body* further = backstop_of(*edge->other, way, bodies_between - 1)) return further;
    }
    return nullptr;
}

void relieve_squeeze(b2Contact& contact, b2Body& heavy, b2Body& light) {
    const b2WorldManifold touch = manifold_from(heavy, contact);
    const int points = contact.GetManifold()->pointCount;
    if (*std::min_element(touch.separations, touch.separations + points) > -allowed_overlap) return;
    const b2Body* backstop = backstop_of(light, touch.normal, most_bodies_between);
    if (backstop == nullptr) return;

    const float inverse_mass = 1 / heavy.GetMass();
    const float inverse_inertia = 1 / central_inertia(heavy);
    // How far the heavy body is to move back.
    float retreat = 0;
    float turn = 0;
    constexpr int iterations = 4;
    for (int i = 0; i < iterations * points; ++i) {
        const b2Vec2 point = touch.points[i % points];
        const float overlap =
            std::min(-touch.separations[i % points] - allowed_overlap, b2_maxLinearCorrection);
        if (overlap <= 0) continue;
        const float lever = b2Cross(point - heavy.GetWorldCenter(), touch.normal);
        const float mass = 1 / (inverse_mass + inverse_inertia * lever * lever);
        const float closing = b2Dot(
            heavy.GetLinearVelocityFromWorldPoint(point) - backstop->GetLinearVelocityFromWorldPoint(point),
            touch.normal);
        if (closing > 0) heavy.ApplyLinearImpulse(-mass * closing * touch.normal, point, false);
        const float push = mass * std::max(0.0F, overlap - retreat - turn * lever);
        retreat += push * inverse_mass;
        turn += push * inverse_inertia * lever;
    }
    nudge(heavy, -retreat * touch.normal, -turn);
}

}  // namespace

void relieve_squeezed_bodies(b2World& physics) {
    for (b2Contact* contact = physics.GetContactList(); contact != nullptr; contact = contact->GetNext()) {
        if (!is_pressing(*contact)) continue;
        b2Body* heavy = contact->GetFixtureA()->GetBody();
        b2Body* light = contact->GetFixtureB()->GetBody();
        if (heavy->GetMass() < light->GetMass()) std::swap(heavy, light);
        if (is_simulated(*light) && heavy->GetMass() > squeezing_ratio * light->GetMass())
            relieve_squeeze(*contact, *heavy, *light);
    }
}

}  // namespace rubble
