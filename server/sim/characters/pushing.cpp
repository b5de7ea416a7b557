#include "server/sim/characters/pushing.h"

#include "common/world/movement.h"

namespace rubble {

void push_props(Bodies& bodies, const Character& character, const Settings& settings) {
    if (character.move == 0) return;
    // A little further than a stride, so that a prop is pushed along evenly and not in knocks.
    const int reach_px = 1 + static_cast<int>(character.settings.walk_speed * tick_seconds);
    const Rect ahead = character_box(character.state, settings).moved({character.move * reach_px, 0});
    const auto side = static_cast<float>(character.move);
    bodies.query(ahead.grown(1), loose_kinds, [&](const Body& prop) {
        if (prop.id == character.state.support || !bodies.obstacle(prop.id).overlaps(ahead)) return;
        b2Body& body = *prop.rigid;
        constexpr float pushing_pace = 0.7F;
        const float lacking = static_cast<float>(character.settings.walk_speed) * pushing_pace -
                              to_px(body.GetLinearVelocity()).x * side;
        // Enough to slide about five plain crates.
        constexpr float strongest_push = 50;
        const float impulse = std::clamp(lacking * body.GetMass(), 0.0F, strongest_push);
        body.ApplyLinearImpulseToCenter(to_metres({impulse * side, 0}), true);
    });
}

void weigh_on_support(Bodies& bodies, const Character& character, const MoveState& before,
                      const Settings& settings) {
    const Body* support = bodies.find_rigid(character.state.support);
    if (support == nullptr || support->rigid->GetType() != b2_dynamicBody) return;
    b2Body* body = support->rigid;
    // Box2D cannot hold up a load that is very much heavier than what bears it.
    const float mass = std::min(static_cast<float>(character.settings.weight), 4 * body->GetMass());
    const Vec2 feet = to_vec(character.state.centre + Pixel{0, character.settings.height / 2});
    body->ApplyForce(to_metres({0, mass * static_cast<float>(settings.physics.gravity)}), to_metres(feet),
                     true);
    if (before.grounded || !is_a(*body, category::seesaw)) return;
    const float falling_px_per_s = static_cast<float>(before.velocity.y) / (subpixels_per_px * step_seconds);
    body->ApplyLinearImpulse(to_metres({0, mass * std::max(falling_px_per_s, 0.0F) / 2}), to_metres(feet),
                             true);
}

}  // namespace rubble
