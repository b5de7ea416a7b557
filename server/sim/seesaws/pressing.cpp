#include "server/sim/seesaws/pressing.h"

#include <cmath>

#include "common/world/movement.h"
#include "server/sim/entities/jam.h"

namespace rubble {
namespace {

/// How far the seesaw's material at a point moves.
Vec2 shift_at(Vec2 point, const Frame& from, const Frame& to) {
    return to.to_world(from.to_local(point)) - point;
}

/// A character gives way only in the direction that it is pushed, so a plank never squeezes one out sideways.
bool can_give_way(const SeesawContext& context, const Character& character, const Obstacle& seesaw,
                  Vec2 push) {
    const Rect box = character_box(character.state, context.settings);
    const int farthest_px = 2 + static_cast<int>(2 * length(push));
    const auto escapes = [&](Pixel way) {
        Rect moved = box;
        for (int step = 0; step < farthest_px; ++step) {
            moved = moved.moved(way);
            if (context.blocked.any(moved)) return false;
            if (!seesaw.overlaps(moved)) return true;
        }
        return false;
    };
    const bool sideways = std::abs(push.x) > std::abs(push.y);
    if (sideways && escapes({push.x > 0 ? 1 : -1, 0})) return true;
    if (push.y > 0 && escapes({0, 1})) return true;
    return (push.y <= 0 || sideways || character.state.support == seesaw.id) && escapes({0, -1});
}

bool would_crush_prop(const Seesaw& seesaw, const Frame& from, const Frame& to) {
    constexpr float deepest_px = 1;
    for (b2ContactEdge* edge = seesaw.body->GetContactList(); edge != nullptr; edge = edge->next) {
        b2Contact& contact = *edge->contact;
        if (!contact.IsTouching() || !is_a(*edge->other, category::prop)) continue;
        b2WorldManifold touch{};
        contact.GetWorldManifold(&touch);
        const float side = contact.GetFixtureA()->GetBody() == seesaw.body ? 1 : -1;
        for (int i = 0; i < contact.GetManifold()->pointCount; ++i) {
            const Vec2 shift = shift_at(to_px(touch.points[i]), from, to);
            const bool pushes = side * dot(shift, {touch.normal.x, touch.normal.y}) > 0;
            if (pushes && touch.separations[i] * px_per_metre < -deepest_px) return true;
        }
    }
    return false;
}

}  // namespace

bool would_crush_character(const SeesawContext& context, const Seesaw& seesaw, Pose from, Pose to) {
    if (from == to || context.characters.empty()) return false;
    const Obstacle moved = place_obstacle(seesaw.id, to, seesaw.definition->shape.parts);
    return std::any_of(context.characters.begin(), context.characters.end(), [&](const Character& character) {
        const Pixel centre = character.state.centre;
        return character.alive && moved.overlaps(character_box(character.state, context.settings)) &&
               !can_give_way(context, character, moved, shift_at(to_vec(centre), from.frame(), moved.frame));
    });
}

bool would_crush(const SeesawContext& context, const Seesaw& seesaw, Pose from, Pose to) {
    if (from == to) return false;
    if (would_crush_character(context, seesaw, from, to) ||
        would_crush_prop(seesaw, from.frame(), to.frame()))
        return true;
    return would_jam(context.bodies, context.blocked, *context.bodies.find(seesaw.id),
                     place_obstacle(seesaw.id, to, seesaw.definition->shape.parts));
}

}  // namespace rubble
