#include "client/bot/footwork.h"

#include <cmath>

namespace rubble {
namespace {

constexpr float arrived_px = 20;
/// A stride must gain this much on standing still, and a jump this much on a walk.
constexpr float least_gain_px = 5;
constexpr float fatal_cost_px = 1e6F;

float cost_px(const Landing& landing, Vec2 destination) {
    if (landing.is_fatal) return fatal_cost_px;
    const Vec2 miss = to_vec(landing.state.centre) - destination;
    // Height is easier lost than gained.
    return std::abs(miss.x) + (miss.y > 0 ? miss.y * 0.6F : miss.y * -0.2F);
}

}  // namespace

std::optional<Stride> choose_stride(const Situation& situation, Vec2 destination) {
    const MoveState& now = situation.self.state;
    const Vec2 way = destination - situation.position();
    const bool arrived = std::abs(way.x) < arrived_px && way.y > -arrived_px;
    if (arrived && now.grounded) return Stride{};

    const Rehearsal rehearsal(situation, destination);
    const bool climbs = rehearsal.can_climb(now);
    std::optional<Stride> best;
    float best_px = cost_px(rehearsal.play(now, {.ticks = 0}), destination);
    const auto consider = [&](Stride stride) {
        const float stride_px = cost_px(rehearsal.play(now, stride), destination);
        if (stride_px + least_gain_px >= best_px) return;
        best = stride;
        best_px = stride_px;
    };
    const auto forward = static_cast<std::int8_t>(way.x < 0 ? -1 : 1);
    consider({forward});
    if (climbs) consider({.climb = static_cast<std::int8_t>(way.y < 0 ? -1 : 1)});
    if ((now.grounded || climbs) && (!best || way.y < -arrived_px)) {
        consider({.move = forward, .jump = true, .ticks = longest_rehearsal_ticks});
    } else if (!now.grounded && !best) {
        consider({.move = forward, .ticks = longest_rehearsal_ticks});
    }
    if (best_px >= fatal_cost_px)
        consider({.move = static_cast<std::int8_t>(-forward), .ticks = longest_rehearsal_ticks});
    return !best && arrived ? Stride{} : best;
}

bool is_safe_to_carve(const Situation& situation, Pixel centre) {
    const int below = centre.y + situation.settings.terrain.click_radius * 3 / 2;
    const int depth_px = situation.world.level().bounds.bottom() - below;
    return situation.world.blocked().any({centre.x, below, 1, depth_px}) ||
           situation.world.solid().any({centre.x, centre.y, 1, below - centre.y});
}

}  // namespace rubble
