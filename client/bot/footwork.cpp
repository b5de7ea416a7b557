#include "client/bot/footwork.h"

#include <cmath>

#include "common/world/movement.h"

namespace rubble {
namespace {

constexpr int longest_rehearsal_ticks = 100;
constexpr int rehearsal_reach_px = 400;
constexpr float arrived_px = 20;
/// A stride must gain this much on standing still, and a jump this much on a walk.
constexpr float least_gain_px = 5;
constexpr float fatal_cost_px = 1e6F;

class Rehearsal {
public:
    Rehearsal(const Situation& situation, Vec2 destination)
        : situation_(situation),
          destination_(destination),
          obstacles_(obstacles_in(situation.view, situation.world)) {
        const Pixel centre = situation.self.state.centre;
        const Rect near = Rect{centre.x, centre.y, 1, 1}.grown(rehearsal_reach_px);
        std::erase_if(obstacles_, [&](const Obstacle& obstacle) { return !overlap(obstacle.bounds, near); });
    }

    /// How far from the destination the stride lands. In the air it steers for `steering_ticks` in all.
    float cost_px(Stride stride, int steering_ticks) const {
        const Surroundings surroundings{situation_.settings, situation_.world.blocked(), obstacles_,
                                        &situation_.world.level()};
        MoveState state = situation_.self.state;
        for (int tick = 0; tick < longest_rehearsal_ticks; ++tick) {
            if (state.grounded && (tick >= stride_ticks || (tick > 0 && stride.move == 0))) break;
            Input input;
            input.move = tick < steering_ticks ? stride.move : std::int8_t{0};
            input.jump = stride.jump && tick == 0;
            state = move(state, input, surroundings);
            if (state.centre.y > situation_.world.level().bounds.bottom()) return fatal_cost_px;
        }
        const Vec2 miss = to_vec(state.centre) - destination_;
        // Height is easier lost than gained.
        return std::abs(miss.x) + (miss.y > 0 ? miss.y * 0.6F : miss.y * -0.2F);
    }

private:
    const Situation& situation_;
    Vec2 destination_;
    std::vector<Obstacle> obstacles_;
};

}  // namespace

Stride choose_stride(const Situation& situation, Vec2 destination) {
    const Vec2 way = destination - situation.position();
    const bool grounded = situation.self.state.grounded;
    const bool arrived = std::abs(way.x) < arrived_px && way.y > -arrived_px;
    if (arrived && grounded) return {};

    const Rehearsal rehearsal(situation, destination);
    Stride best;
    float best_px = rehearsal.cost_px(best, 0);
    const auto consider = [&](Stride stride, int steering_ticks) {
        const float cost_px = rehearsal.cost_px(stride, steering_ticks);
        if (cost_px + least_gain_px >= best_px) return;
        best = stride;
        best_px = cost_px;
    };
    const auto forward = static_cast<std::int8_t>(way.x < 0 ? -1 : 1);
    consider({forward}, stride_ticks);
    if (grounded && (best.move == 0 || way.y < -arrived_px)) {
        consider({forward, true}, longest_rehearsal_ticks);
    } else if (!grounded && best.move == 0) {
        consider({forward}, longest_rehearsal_ticks);
    }
    if (best_px >= fatal_cost_px) consider({static_cast<std::int8_t>(-forward)}, longest_rehearsal_ticks);
    best.stuck = best.move == 0 && !arrived;
    return best;
}

bool is_safe_to_carve(const Situation& situation, Pixel centre) {
    const int below = centre.y + situation.settings.terrain.click_radius * 3 / 2;
    const int depth_px = situation.world.level().bounds.bottom() - below;
    return situation.world.blocked().any({centre.x, below, 1, depth_px}) ||
           situation.world.level().solid.any({centre.x, centre.y, 1, below - centre.y});
}

}  // namespace rubble
