#include "server/sim/props/touches.h"

#include "server/sim/entities/convex.h"

namespace rubble {

std::set<Touch> find_touches(const Bodies& bodies, std::span<const Prop> props,
                             std::span<const Character> characters,
                             const std::function<void(std::int64_t)>& spend) {
    // A character moves in whole pixels, so it stops up to one short of what it walks into.
    constexpr float reach_px = 0.95F;
    constexpr BodyKinds touchable{BodyKind::prop, BodyKind::character, BodyKind::marker};
    std::set<Touch> touches;
    for (const Prop& prop : props) {
        if (prop.user_kind == 0) continue;
        spend(1 + (std::ssize(props) + std::ssize(characters)) / 16);
        const Obstacle& shape = bodies.obstacle(prop.id);
        bodies.query(shape.bounds.grown(2), touchable, [&](const Body& body) {
            if (body.id == prop.id) return;
            const std::vector<Polygon> parts = bodies.parts(body);
            spend(10 + 4 * std::ssize(parts) * std::ssize(shape.parts));
            if (penetration_of(shape.parts, parts).depth_px < -reach_px) return;
            const Character* character = find_component(characters, body.id);
            touches.insert(
                {prop.id, character != nullptr ? 0 : body.id, character != nullptr ? character->name : ""});
        });
    }
    return touches;
}

}  // namespace rubble
