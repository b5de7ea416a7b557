#include "client/bot/lookahead.h"

#include <iterator>

#include "common/core/polygon.h"

namespace rubble {
namespace {

/// Bodies further than this from where a stride begins are left out of it.
constexpr int stride_reach_px = 200;

}  // namespace

Lookahead::Lookahead(const Situation& situation, Vec2 destination)
    : situation_(situation),
      destination_(pixel_at(destination)),
      obstacles_(obstacles_in(situation.view, situation.world)) {}

bool Lookahead::touches_destination(const MoveState& state) const {
    return character_box(state, situation_.settings).grown(1).contains(destination_);
}

bool Lookahead::can_climb(const MoveState& state) const {
    const Vec2 middle = to_vec(state.centre) + Vec2{0.5F, 0.5F};
    const Vec2 soles{middle.x, static_cast<float>(character_box(state, situation_.settings).bottom()) + 0.5F};
    return state.rope.length != 0 ||
           std::ranges::any_of(situation_.world.level().zones, [&](const Zone& zone) {
               return (zone.climb || zone.buoyancy > 0) &&
                      (contains(zone.outline, middle) || contains(zone.outline, soles));
           });
}

bool Lookahead::stands_on_platform(const MoveState& state) const {
    const Rect box = character_box(state, situation_.settings);
    return state.grounded && situation_.world.level().platforms.any({box.x, box.bottom(), box.width, 1});
}

Landing Lookahead::play(const MoveState& from, Stride stride) const {
    const Level& level = situation_.world.level();
    const Rect near = Rect{from.centre.x, from.centre.y, 1, 1}.grown(stride_reach_px);
    std::vector<Obstacle> obstacles;
    std::ranges::copy_if(obstacles_, std::back_inserter(obstacles),
                         [&](const Obstacle& obstacle) { return overlap(obstacle.bounds, near); });
    const Surroundings surroundings{situation_.settings, situation_.world.blocked(), obstacles, &level};
    const int held_ticks = std::min(stride.ticks, stride_ticks);
    Landing landing{from};
    MoveState& state = landing.state;
    for (int& tick = landing.ticks; tick < longest_lookahead_ticks && !landing.is_fatal; ++tick) {
        const bool is_held = tick < held_ticks;
        if (!is_held && tick > 0 && (state.grounded || (state.velocity.y >= 0 && can_climb(state)))) break;
        Input input;
        if (tick < stride.ticks) input.move = stride.move;
        if (is_held) input.climb = stride.climb;
        input.jump = is_held && stride.jump;
        state = move(state, input, surroundings);
        if (!landing.arrival && touches_destination(state)) landing.arrival = tick + 1;
        landing.is_fatal = state.centre.y > level.bounds.bottom();
    }
    return landing;
}

}  // namespace rubble
