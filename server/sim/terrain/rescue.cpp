#include "server/sim/terrain/rescue.h"

#include "common/world/ground_ray.h"

namespace rubble {
namespace {

b2Vec2 middle_of_part(const b2Fixture& fixture) {
    return static_cast<const b2PolygonShape*>(fixture.GetShape())->m_centroid;
}

}  // namespace

std::optional<Pixel> way_out(const World& world, Rect box, int reach_px) {
    constexpr std::array<Pixel, 8> ways{
        {{0, -1}, {-1, 0}, {1, 0}, {-1, -1}, {1, -1}, {0, 1}, {-1, 1}, {1, 1}}};
    const Mask& solid = world.solid();
    const Pixel middle{box.x + box.width / 2, box.y + box.height / 2};
    std::array<bool, ways.size()> walled_off{};
    for (int distance = 1; distance <= reach_px; ++distance) {
        for (std::size_t i = 0; i < ways.size(); ++i) {
            const Pixel move{ways[i].x * distance, ways[i].y * distance};
            walled_off[i] = walled_off[i] || (solid.at(middle + move) && !solid.at(middle));
            if (!walled_off[i] && !world.blocked().any(box.moved(move))) return move;
        }
    }
    return std::nullopt;
}

bool is_buried(const b2Body& body, const Mask& blocked) {
    for (const b2Fixture* fixture = body.GetFixtureList(); fixture != nullptr; fixture = fixture->GetNext()) {
        if (blocked.at(pixel_at(to_px(body.GetWorldPoint(middle_of_part(*fixture)))))) return true;
    }
    return false;
}

void rest_at(b2Body& body, const Footing& footing) {
    body.SetTransform(footing.position, footing.angle);
    body.SetLinearVelocity({0, 0});
    body.SetAngularVelocity(0);
    body.SetAwake(true);
}

void set_down(b2Body& body, Pixel move) {
    rest_at(body, {body.GetPosition() + to_metres(to_vec(move)), body.GetAngle()});
}

void undo_tunnelling(b2Body& body, const Footing& before, const Mask& blocked) {
    if (!body.IsAwake()) return;
    const b2Vec2 middle = middle_of_part(*body.GetFixtureList());
    const Vec2 from = to_px(before.position + b2Mul(before.turn, middle));
    const std::optional<GroundHit> hit =
        first_solid_between(blocked, from, to_px(body.GetWorldPoint(middle)));
    if (hit && hit->pixel != pixel_at(from)) rest_at(body, before);
}

}  // namespace rubble
