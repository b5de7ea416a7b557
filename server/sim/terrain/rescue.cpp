#include "server/sim/terrain/rescue.h"

#include "server/sim/physics/physics.h"

namespace rubble {

std::optional<Pixel> way_out(const Mask& blocked, Rect box) {
    constexpr std::array<Pixel, 8> ways{
        {{0, -1}, {-1, 0}, {1, 0}, {-1, -1}, {1, -1}, {0, 1}, {-1, 1}, {1, 1}}};
    for (int distance = 1; distance <= 64; ++distance) {
        for (const Pixel way : ways) {
            const Pixel move{way.x * distance, way.y * distance};
            if (!blocked.any(box.moved(move))) return move;
        }
    }
    return std::nullopt;
}

bool is_buried(const b2Body& body, const Mask& blocked) {
    for (const b2Fixture* fixture = body.GetFixtureList(); fixture != nullptr; fixture = fixture->GetNext()) {
        const b2Vec2 middle = static_cast<const b2PolygonShape*>(fixture->GetShape())->m_centroid;
        if (blocked.at(pixel_at(to_px(body.GetWorldPoint(middle))))) return true;
    }
    return false;
}

void set_down(b2Body& body, Pixel move) {
    body.SetTransform(body.GetPosition() + to_metres(to_vec(move)), body.GetAngle());
    body.SetLinearVelocity({0, 0});
    body.SetAngularVelocity(0);
    body.SetAwake(true);
}

}  // namespace rubble
