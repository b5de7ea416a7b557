#include "server/sim/physics/physics.h"
#include "server/sim/simulation.h"

namespace rubble {
namespace {

/// A few boxes tumble down a ramp and over each other, which magnifies any difference in rounding. The scene
/// uses Box2D directly, so that changes to the simulation leave it alone.
std::uint64_t hash_of_tumbling_boxes() {
    const std::unique_ptr<b2World> physics = make_physics(980);
    const auto add_box = [&](b2BodyType type, b2Vec2 centre, b2Vec2 half, float radians) {
        b2BodyDef definition;
        definition.type = type;
        definition.position = centre;
        definition.angle = radians;
        b2PolygonShape box;
        box.SetAsBox(half.x, half.y);
        physics->CreateBody(&definition)->CreateFixture(&box, 1);
    };
    add_box(b2_staticBody, {0, 4}, {20, 0.5F}, 0.3F);
    for (int i = 0; i < 6; ++i) {
        const auto n = static_cast<float>(i);
        add_box(b2_dynamicBody, {0.1F * n, -n}, {0.4F, 0.3F}, 17.278738F + n);
    }
    for (int tick = 0; tick < 90; ++tick) physics->Step(step_seconds, 8, 3);
    Hasher hasher;
    for (const b2Body* body = physics->GetBodyList(); body != nullptr; body = body->GetNext()) {
        hasher.add(body->GetPosition().x, body->GetPosition().y, body->GetAngle());
    }
    return hasher.value();
}

}  // namespace

std::uint64_t physics_fingerprint() {
    static const std::uint64_t fingerprint = hash_of_tumbling_boxes();
    return fingerprint;
}

}  // namespace rubble
