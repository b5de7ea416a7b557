#include "server/sim/physics/physics.h"

#include <cmath>

#include "common/core/polygon.h"
#include "common/world/level.h"
#include "server/sim/physics/portable_math.h"

namespace rubble {
namespace {

class BodyWaker : public b2QueryCallback {
public:
    explicit BodyWaker(Rect area) : area_(area) {}

    bool ReportFixture(b2Fixture* fixture) override {
        b2Body& body = *fixture->GetBody();
        if (is_dynamic(body) && overlap(pixels_under(fixture->GetAABB(0)), area_)) body.SetAwake(true);
        return true;
    }

private:
    Rect area_;
};

/// Box2D fills a global table at its first contact, which worlds on two threads would race to do.
bool make_first_contact() {
    b2World physics({0, 0});
    for (int i = 0; i < 2; ++i) make_body(physics, {.category = category::prop}, {box_polygon({}, {8, 8})});
    physics.Step(0, 0, 0);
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

/// The circle that the parts make, if their outline keeps within about half a pixel of one. That rolls
/// smoothly, and is one shape with one point of contact.
std::optional<b2CircleShape> circle_of(const std::vector<Polygon>& parts, Vec2 centre) {
    float radius_px = 0;
    float area = 0;
    for (const Polygon& part : parts) {
        area += signed_area(part);
        for (const Vec2 corner : part) radius_px = std::max(radius_px, length(corner - centre));
    }
    // The second test keeps a tiny square or hexagon from rolling.
    const float mean_radius_px = std::sqrt(area / b2_pi);
    if (radius_px - mean_radius_px > 0.3F || mean_radius_px < 0.94F * radius_px) return std::nullopt;
    b2CircleShape circle;
    circle.m_p = to_metres(centre);
    circle.m_radius = (radius_px - skin_px) / px_per_metre + b2_polygonRadius;
    return circle;
}

/// It does not turn with its body, so that water and debris give a ball no spin.
Polygon round_polygon(Vec2 centre, float radius_px) {
    const int sides = 4 * (2 + static_cast<int>(std::sqrt(radius_px)));
    const b2Rot step(2 * b2_pi / static_cast<float>(sides));
    Polygon corners(sides);
    b2Vec2 arm(radius_px, 0);
    for (Vec2& corner : corners) {
        corner = centre + Vec2{arm.x, arm.y};
        arm = b2Mul(step, arm);
    }
    return corners;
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
    auto physics = std::make_unique<b2World>(to_metres({0, static_cast<float>(gravity_px_per_s2)}));
    // The broad phase filters pairs itself.
    physics->SetContactFilter(nullptr);
    return physics;
}

b2Body* make_body(b2World& physics, const BodyPlan& plan, const std::vector<Polygon>& parts) {
    b2BodyDef definition;
    definition.type = plan.type;
    definition.fixedRotation = plan.is_upright;
    definition.position = to_metres(plan.position);
    definition.angle = to_radians(wrap_degrees(plan.angle_deg));
    b2Body* body = physics.CreateBody(&definition);
    b2FixtureDef fixture;
    fixture.friction = plan.friction;
    fixture.restitution = plan.restitution;
    fixture.restitutionThreshold = b2_maxFloat;
    fixture.filter.categoryBits = plan.category;
    fixture.filter.maskBits = plan.collides_with;
    const auto add = [&](const b2Shape& shape) {
        fixture.shape = &shape;
        body->CreateFixture(&fixture);
    };
    constexpr float least_density = 0.01F;
    const b2MassData mass = mass_of(parts, std::max(plan.density, least_density));
    if (const std::optional<b2CircleShape> circle = circle_of(parts, to_px(mass.center))) {
        add(*circle);
    } else {
        // Drawing in several parts would open cracks between them. What rests on a seesaw is drawn in itself.
        const bool draws_in = parts.size() == 1 && plan.category != category::seesaw;
        for (const Polygon& part : parts) add(shape_of(draws_in ? drawn_in(part, skin_px) : part));
    }
    body->SetMassData(&mass);
    return body;
}

bool is_a(const b2Body& body, std::uint16_t categories) {
    return (body.GetFixtureList()->GetFilterData().categoryBits & categories) != 0;
}

bool ignores_ground(const b2Body& body) {
    return is_a(body, category::seesaw) || (!is_dynamic(body) && !is_a(body, category::ground));
}

// The filter's group holds it, and so checkpoints do.
bool is_passing(const b2Body& body) {
    return body.GetFixtureList() != nullptr && body.GetFixtureList()->GetFilterData().groupIndex != 0;
}

void set_passing(b2Body& body, bool passes) {
    if (is_passing(body) == passes) return;
    for (b2Fixture* part = body.GetFixtureList(); part != nullptr; part = part->GetNext()) {
        b2Filter filter = part->GetFilterData();
        filter.groupIndex = passes ? 1 : 0;
        part->SetFilterData(filter);
    }
}

Pose pose_of(const b2Body& body) {
    return Pose::of(to_px(body.GetPosition()), to_degrees(body.GetAngle()));
}

Rect pixels_under(const b2AABB& box) {
    const Pixel low = pixel_at(to_px(box.lowerBound));
    const Pixel high = pixel_at(to_px(box.upperBound));
    return {low.x, low.y, high.x - low.x + 1, high.y - low.y + 1};
}

Rect bounds_of(const b2Body& body) {
    Rect bounds;
    for (const b2Fixture* fixture = body.GetFixtureList(); fixture != nullptr; fixture = fixture->GetNext()) {
        b2AABB box{};
        fixture->GetShape()->ComputeAABB(&box, body.GetTransform(), 0);
        bounds = enclosing(bounds, pixels_under(box));
    }
    return bounds;
}

std::vector<Polygon> parts_of(const b2Body& body, float seconds_ahead) {
    const b2Transform ahead(body.GetWorldCenter() + seconds_ahead * body.GetLinearVelocity(),
                            b2Rot(body.GetAngle() + seconds_ahead * body.GetAngularVelocity()));
    std::vector<Polygon> parts;
    for (const b2Fixture* fixture = body.GetFixtureList(); fixture != nullptr; fixture = fixture->GetNext()) {
        if (is_round(*fixture)) {
            const auto& circle = *static_cast<const b2CircleShape*>(fixture->GetShape());
            parts.push_back(round_polygon(to_px(b2Mul(ahead, circle.m_p - body.GetLocalCenter())),
                                          (circle.m_radius - b2_polygonRadius) * px_per_metre));
            continue;
        }
        const auto& shape = *static_cast<const b2PolygonShape*>(fixture->GetShape());
        Polygon& part = parts.emplace_back(shape.m_count);
        for (std::size_t i = 0; i < part.size(); ++i)
            part[i] = to_px(b2Mul(ahead, shape.m_vertices[i] - body.GetLocalCenter()));
    }
    return parts;
}

void set_bounce(b2Body& body, float bounce) {
    for (b2Fixture* fixture = body.GetFixtureList(); fixture != nullptr; fixture = fixture->GetNext()) {
        fixture->SetRestitution(bounce);
        fixture->SetRestitutionThreshold(rebound_threshold(bounce));
    }
}

void add_velocity(b2Body& body, Vec2 px_per_s) {
    if (body.GetType() != b2_dynamicBody) return;
    body.SetLinearVelocity(body.GetLinearVelocity() + to_metres(px_per_s));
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
    return -px_per_metre * least_separation(touch, *contact.GetManifold());
}

void wake_bodies_in(const b2World& physics, Rect rect) {
    BodyWaker waker(rect);
    physics.QueryAABB(&waker, box_of(rect));
}

}  // namespace rubble
