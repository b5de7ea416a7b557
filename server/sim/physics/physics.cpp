#include "server/sim/physics/physics.h"

#include <cmath>

#include "common/core/polygon.h"
#include "common/world/level.h"
#include "server/sim/physics/corrections.h"
#include "server/sim/physics/portable_math.h"

namespace rubble {
namespace {

/// A platform's edges are one-sided, but that is not enough: a body that comes from below or from the side
/// must not be snapped on top as soon as its centre has passed one.
bool platform_bears(const b2Contact& contact, const b2Manifold& previous) {
    const b2WorldManifold touch = manifold_from(*contact.GetFixtureA()->GetBody(), contact);
    if (touch.normal.y > -0.3F) return false;
    // What it bore in the last step is on top, however hard that is pressed in.
    const auto bore = [](const b2ManifoldPoint& point) { return point.normalImpulse > 0; };
    if (std::any_of(previous.points, previous.points + previous.pointCount, bore)) return true;
    constexpr float deepest_px = 4;
    // Along the normal, since what slides up a ramp rises too.
    const bool emerges = b2Dot(contact.GetFixtureB()->GetBody()->GetLinearVelocity(), touch.normal) > 1;
    return overlap_px(contact) < (emerges ? 0 : deepest_px);
}

/// Where friction locks a wedged body, the impulses that Box2D carries from step to step cancel out, and may
/// grow without end. They must start from nothing before a float's rounding shows as speed.
bool has_runaway_impulse(const b2World& physics) {
    constexpr float most_metres_per_s = 1e4F;
    for (const b2Contact* contact = physics.GetContactList(); contact != nullptr;
         contact = contact->GetNext()) {
        const b2Manifold& manifold = *contact->GetManifold();
        for (int i = 0; i < manifold.pointCount; ++i) {
            for (const b2Fixture* fixture : {contact->GetFixtureA(), contact->GetFixtureB()}) {
                const b2Body& body = *fixture->GetBody();
                if (body.GetMass() > 0 && body.IsAwake() && contact->IsEnabled() &&
                    manifold.points[i].normalImpulse > most_metres_per_s * body.GetMass())
                    return true;
            }
        }
    }
    return false;
}

class PlatformContacts : public b2ContactListener {
    void PreSolve(b2Contact* contact, const b2Manifold* previous) override {
        if ((contact->GetFixtureA()->GetFilterData().categoryBits & category::platform) != 0)
            contact->SetEnabled(platform_bears(*contact, *previous));
    }
};

class BodyCollector : public b2QueryCallback {
public:
    bool ReportFixture(b2Fixture* fixture) override {
        b2Body* body = fixture->GetBody();
        if (body->GetType() != b2_dynamicBody) return true;
        const bool has_one_fixture = body->GetFixtureList()->GetNext() == nullptr;
        if (has_one_fixture || std::find(bodies.begin(), bodies.end(), body) == bodies.end())
            bodies.push_back(body);
        return true;
    }

    std::vector<b2Body*> bodies;
};

/// Box2D fills a global table at its first contact, which worlds on two threads would race to do.
bool make_first_contact() {
    b2World physics({0, 0});
    for (int i = 0; i < 2; ++i) make_body(physics, {.category = category::prop}, {box_polygon({}, {8, 8})});
    step_physics(physics);
    return true;
}

/// The part without its skin, unless too little would be left.
Polygon drawn_in(const Polygon& part, float by_px) {
    const auto inward = [&](std::size_t from) {
        const Vec2 edge = part[(from + 1) % part.size()] - part[from];
        return Vec2{-edge.y, edge.x} * (1 / length(edge));
    };
    Polygon inner;
    for (std::size_t i = 0; i < part.size(); ++i) {
        const Vec2 before = inward((i + part.size() - 1) % part.size());
        const Vec2 after = inward(i);
        inner.push_back(part[i] + (before + after) * (by_px / std::max(1 + dot(before, after), 0.25F)));
    }
    const bool inside =
        std::all_of(inner.begin(), inner.end(), [&](Vec2 corner) { return contains(part, corner); });
    return inside && is_usable_part(inner) ? inner : part;
}

b2PolygonShape shape_of(const Polygon& part) {
    std::array<b2Vec2, b2_maxPolygonVertices> corners{};
    std::transform(part.begin(), part.end(), corners.begin(), to_metres);
    b2PolygonShape shape;
    shape.Set(corners.data(), static_cast<int32>(part.size()));
    return shape;
}

b2MassData mass_of(const std::vector<Polygon>& parts, float density) {
    b2MassData total{0, {0, 0}, 0};
    for (const Polygon& part : parts) {
        b2MassData mass{};
        shape_of(part).ComputeMass(&mass, density);
        total.mass += mass.mass;
        total.center += mass.mass * mass.center;
        total.I += mass.I;
    }
    total.center *= 1 / total.mass;
    // Box2D takes this term off again, and aborts if rounding leaves nothing.
    total.I = std::max(total.I, 1.001F * total.mass * total.center.LengthSquared());
    return total;
}

}  // namespace

b2FixtureDef fixture_made_of(const Material& material) {
    constexpr float plain_friction = 0.6F;
    b2FixtureDef fixture;
    fixture.friction = material.friction.value_or(plain_friction);
    fixture.restitution = material.bounce.value_or(0);
    fixture.restitutionThreshold = rebound_threshold(fixture.restitution);
    return fixture;
}

std::unique_ptr<b2World> make_physics(double gravity_px_per_s2) {
    link_portable_math();
    [[maybe_unused]] static const bool warmed_up = make_first_contact();
    static PlatformContacts platform_contacts;
    auto physics = std::make_unique<b2World>(to_metres({0, static_cast<float>(gravity_px_per_s2)}));
    physics->SetContactListener(&platform_contacts);
    physics->SetAutoClearForces(false);
    return physics;
}

void step_physics(b2World& physics, int substeps, const std::function<void()>& after_each) {
    constexpr int velocity_iterations = 8;
    constexpr int position_iterations = 3;
    for (int i = 0; i < substeps; ++i) {
        physics.SetWarmStarting(i > 0 || !has_runaway_impulse(physics));
        physics.Step(step_seconds / static_cast<float>(substeps), velocity_iterations, position_iterations);

        relieve_squeezed_bodies(physics);
        stiffen_welds(physics);
        if (after_each) after_each();
    }
    physics.ClearForces();
}

b2Body* make_body(b2World& physics, const BodyPlan& plan, const std::vector<Polygon>& parts) {
    b2BodyDef definition;
    definition.type = plan.type;
    definition.fixedRotation = plan.is_upright;
    definition.position = to_metres(plan.position);
    definition.angle = to_radians(wrap_degrees(plan.angle_deg));
    b2Body* body = physics.CreateBody(&definition);
    // Drawing in several parts would open cracks between them. What rests on a seesaw is drawn in itself.
    const bool draws_in = parts.size() == 1 && plan.category != category::seesaw;

    for (const Polygon& part : parts) {
        const b2PolygonShape shape = shape_of(draws_in ? drawn_in(part, skin_px) : part);
        b2FixtureDef fixture;
        fixture.shape = &shape;
        fixture.friction = plan.friction;
        fixture.restitution = plan.restitution;
        fixture.restitutionThreshold = b2_maxFloat;
        fixture.filter.categoryBits = plan.category;
        fixture.filter.maskBits = plan.collides_with;
        body->CreateFixture(&fixture);
    }
    constexpr float least_density = 0.01F;
    const b2MassData mass = mass_of(parts, std::max(plan.density, least_density));
    body->SetMassData(&mass);
    return body;
}

bool is_a(const b2Body& body, std::uint16_t categories) {
    return (body.GetFixtureList()->GetFilterData().categoryBits & categories) != 0;
}

Pose pose_of(const b2Body& body) {
    return Pose::of(to_px(body.GetPosition()), to_degrees(body.GetAngle()));
}

Rect bounds_of(const b2Body& body) {
    Rect bounds;
    for (const b2Fixture* fixture = body.GetFixtureList(); fixture != nullptr; fixture = fixture->GetNext()) {
        b2AABB box{};
        fixture->GetShape()->ComputeAABB(&box, body.GetTransform(), 0);
        const Pixel low = pixel_at(to_px(box.lowerBound));
        const Pixel high = pixel_at(to_px(box.upperBound));
        bounds = enclosing(bounds, {low.x, low.y, high.x - low.x + 1, high.y - low.y + 1});
    }
    return bounds;
}

std::vector<Polygon> parts_of(const b2Body& body, float seconds_ahead) {
    const b2Transform ahead(body.GetWorldCenter() + seconds_ahead * body.GetLinearVelocity(),
                            b2Rot(body.GetAngle() + seconds_ahead * body.GetAngularVelocity()));
    std::vector<Polygon> parts;
    for (const b2Fixture* fixture = body.GetFixtureList(); fixture != nullptr; fixture = fixture->GetNext()) {
        const auto& shape = *static_cast<const b2PolygonShape*>(fixture->GetShape());
        Polygon& part = parts.emplace_back();
        for (int i = 0; i < shape.m_count; ++i)
            part.push_back(to_px(b2Mul(ahead, shape.m_vertices[i] - body.GetLocalCenter())));
    }
    return parts;
}

void set_bounce(b2Body& body, float bounce) {
    for (b2Fixture* fixture = body.GetFixtureList(); fixture != nullptr; fixture = fixture->GetNext()) {
        fixture->SetRestitution(bounce);
        fixture->SetRestitutionThreshold(rebound_threshold(bounce));
    }
}

void guard_against_tunnelling(b2Body& body) {
    constexpr float fast_px_per_s = 120;
    const float speed = length(to_px(body.GetLinearVelocity()));
    if (speed > top_speed_px_per_s)
        body.SetLinearVelocity(top_speed_px_per_s / speed * body.GetLinearVelocity());
    body.SetBullet(speed > fast_px_per_s || std::abs(body.GetAngularVelocity()) > 2);
}

void add_velocity(b2Body& body, Vec2 px_per_s) {
    if (body.GetType() != b2_dynamicBody) return;
    body.SetLinearVelocity(body.GetLinearVelocity() + to_metres(px_per_s));
}

void nudge(b2Body& body, b2Vec2 shift, float turn) {
    const float angle = body.GetAngle() + turn;
    body.SetTransform(body.GetWorldCenter() + shift - b2Mul(b2Rot(angle), body.GetLocalCenter()), angle);
}

void hash_body(Hasher& hasher, const b2Body& body) {
    const b2Vec2 position = body.GetPosition();
    const b2Vec2 velocity = body.GetLinearVelocity();
    hasher.add(position.x, position.y, body.GetAngle(), velocity.x, velocity.y, body.GetAngularVelocity());
}

b2WorldManifold manifold_from(const b2Body& body, const b2Contact& contact) {
    b2WorldManifold touch{};
    contact.GetWorldManifold(&touch);
    if (contact.GetFixtureA()->GetBody() != &body) touch.normal = -touch.normal;
    return touch;
}

float overlap_px(const b2Contact& contact) {
    b2WorldManifold touch{};
    contact.GetWorldManifold(&touch);
    return -px_per_metre *
           *std::min_element(touch.separations, touch.separations + contact.GetManifold()->pointCount);
}

std::vector<b2Body*> bodies_in(const b2World& physics, Rect rect) {
    BodyCollector collector;
    physics.QueryAABB(
        &collector, {to_metres(to_vec({rect.x, rect.y})), to_metres(to_vec({rect.right(), rect.bottom()}))});
    std::erase_if(collector.bodies, [&](const b2Body* body) { return !overlap(bounds_of(*body), rect); });
    return collector.bodies;
}

}  // namespace rubble
