// When a heavy body lands on a light one that lies on the ground, each of Box2D's iterations takes only the
// light one's share off the heavy one's speed, so the light one is driven into the ground, or through a thin
// ledge. The cure is shock propagation (Guendelman, Bridson and Fedkiw, 2003): a body that cannot give way is
// taken to have infinite mass, and the contact is solved again for the heavy body alone. That is done only
// where the overlap shows that Box2D is failing, so ordinary contacts keep their true dynamics.

#include <algorithm>
#include <optional>

#include "server/sim/physics/corrections.h"

namespace rubble {
namespace {

/// Box2D copes with a smaller ratio of masses.
constexpr float squeezing_ratio = 6;
/// In metres. Box2D takes a smaller overlap as solved.
constexpr float allowed_overlap = 3 * b2_linearSlop;
constexpr int most_bodies_between = 3;

/// A static or kinematic body that keeps another from giving way, directly or through others.
struct Backstop {
    const b2Body* body = nullptr;
    /// How far all of them are already pressed into each other, beyond what is allowed.
    float overlap = 0;
};

std::optional<Backstop> backstop_of(b2Body& body, b2Vec2 way, int bodies_between) {
    // What is met at a flatter angle lets it slide aside.
    constexpr float least_backing = 0.8F;
    for (b2ContactEdge* edge = body.GetContactList(); edge != nullptr; edge = edge->next) {
        b2Contact& contact = *edge->contact;
        if (!is_pressing(contact)) continue;
        const b2WorldManifold touch = manifold_from(body, contact);
        if (b2Dot(touch.normal, way) < least_backing) continue;
        std::optional<Backstop> found;
        if (!is_dynamic(*edge->other)) {
            found = Backstop{edge->other};
        } else if (bodies_between > 0) {
            found = backstop_of(*edge->other, way, bodies_between - 1);
        }
        if (!found) continue;
        found->overlap += std::max(0.0F, -least_separation(touch, *contact.GetManifold()) - allowed_overlap);
        return found;
    }
    return std::nullopt;
}

/// Whether a move would take a body further into the ground, or into anything else that cannot give way.
bool is_blocked(b2Body& body, b2Vec2 way) {
    for (b2ContactEdge* edge = body.GetContactList(); edge != nullptr; edge = edge->next) {
        if (is_dynamic(*edge->other) || !is_pressing(*edge->contact)) continue;
        const b2WorldManifold touch = manifold_from(body, *edge->contact);
        if (b2Dot(touch.normal, way) > 0.1F &&
            least_separation(touch, *edge->contact->GetManifold()) < -allowed_overlap)
            return true;
    }
    return false;
}

void relieve_squeeze(b2Contact& contact, b2Body& heavy, b2Body& light) {
    const b2WorldManifold touch = manifold_from(heavy, contact);
    const int last = contact.GetManifold()->pointCount - 1;
    // A fast body is swept, and so keeps clear of the light one while it drives that into the next.
    const float onset = b2Dot(heavy.GetLinearVelocityFromWorldPoint(touch.points[0]), touch.normal);
    const bool is_fast = onset > 2;
    if (!is_fast && std::min(touch.separations[0], touch.separations[last]) > -allowed_overlap) return;
    const std::optional<Backstop> backstop = backstop_of(light, touch.normal, most_bodies_between);
    if (!backstop) return;

    struct Point {
        /// Of the normal, about the heavy body's centre.
        float lever;
        float overlap;
    };
    // Nothing sweeps the way back, so it is little more than the way that it has just come.
    const float longest_retreat = std::clamp(onset * step_seconds, 1 / px_per_metre, b2_maxLinearCorrection);
    const auto point = [&](int i) {
        return Point{b2Cross(touch.points[i] - heavy.GetWorldCenter(), touch.normal),
                     std::min(backstop->overlap - touch.separations[i] - allowed_overlap, longest_retreat)};
    };
    const Point a = point(0);
    const Point b = point(last);
    // The point that is most nearly under its centre comes first, so that a square blow does not spin it.
    const Point under{std::clamp(0.0F, std::min(a.lever, b.lever), std::max(a.lever, b.lever)),
                      std::min(a.overlap, b.overlap)};

    const float inverse_mass = 1 / heavy.GetMass();
    const float inverse_inertia = heavy.IsFixedRotation() ? 0 : 1 / central_inertia(heavy);
    const b2Vec2 backstop_velocity = backstop->body->GetLinearVelocityFromWorldPoint(touch.points[0]);
    float retreat = 0;
    float turn = 0;
    for (const auto& [lever, overlap] : {under, a, b}) {
        if (overlap <= 0) continue;
        const float mass = 1 / (inverse_mass + inverse_inertia * lever * lever);
        const float closing = b2Dot(heavy.GetLinearVelocity() - backstop_velocity, touch.normal) +
                              heavy.GetAngularVelocity() * lever;
        const float impulse = mass * std::max(0.0F, closing);
        heavy.ApplyLinearImpulseToCenter(-impulse * touch.normal, false);
        heavy.ApplyAngularImpulse(-impulse * lever, false);
        const float push = mass * std::max(0.0F, overlap - retreat - turn * lever);
        retreat += push * inverse_mass;
        turn += push * inverse_inertia * lever;
    }
    if (retreat > 0 && !is_blocked(heavy, -touch.normal)) nudge(heavy, -retreat * touch.normal, -turn);
}

}  // namespace

void relieve_squeezed_bodies(std::span<b2Contact* const> pressing) {
    for (b2Contact* contact : pressing) {
        b2Body* heavy = contact->GetFixtureA()->GetBody();
        b2Body* light = contact->GetFixtureB()->GetBody();
        if (heavy->GetMass() < light->GetMass()) std::swap(heavy, light);
        if (is_simulated(*light) && heavy->GetMass() > squeezing_ratio * light->GetMass())
            relieve_squeeze(*contact, *heavy, *light);
    }
}

}  // namespace rubble
