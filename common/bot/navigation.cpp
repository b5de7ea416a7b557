#include "common/bot/navigation.h"

#include <algorithm>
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

constexpr Tick search_pause_ticks = ticks_per_second / 2;
constexpr Tick replan_pause_ticks = 3 * ticks_per_second;
/// Each failure doubles the pause, this many times at most.
constexpr int max_doublings = 4;
constexpr Tick patience_ticks = 2 * ticks_per_second;

}  // namespace

std::optional<Stride> choose_stride(const Situation& situation, Vec2 destination) {
    const MoveState& now = situation.self.state;
    const Vec2 way = destination - situation.position();
    const bool arrived = std::abs(way.x) < arrived_px && way.y > -arrived_px;
    if (arrived && now.grounded) return Stride{};

    Lookahead lookahead(situation.surroundings, destination, situation.budget);
    const bool climbs = can_climb(now, situation.surroundings);
    std::optional<Stride> best;
    float best_px = cost_px(lookahead.play(now, {.ticks = 0}), destination);
    const auto consider = [&](Stride stride) {
        const float stride_px = cost_px(lookahead.play(now, stride), destination);
        if (stride_px + least_gain_px >= best_px) return;
        best = stride;
        best_px = stride_px;
    };
    const auto forward = static_cast<std::int8_t>(way.x < 0 ? -1 : 1);
    consider({forward});
    if (climbs) consider({.climb = static_cast<std::int8_t>(way.y < 0 ? -1 : 1)});
    if ((now.grounded || climbs) && (!best || way.y < -arrived_px)) {
        consider({.move = forward, .jump = true, .ticks = longest_lookahead_ticks});
    } else if (!now.grounded && !best) {
        consider({.move = forward, .ticks = longest_lookahead_ticks});
    }
    if (best_px >= fatal_cost_px)
        consider({.move = static_cast<std::int8_t>(-forward), .ticks = longest_lookahead_ticks});
    return !best && arrived ? Stride{} : best;
}

bool is_safe_to_carve(const Situation& situation, Pixel centre) {
    const int below = centre.y + situation.settings.terrain.click_radius * 3 / 2;
    const int depth_px = situation.world.level().bounds.bottom() - below;
    return situation.world.blocked().any({centre.x, below, 1, depth_px}) ||
           situation.world.solid().any({centre.x, centre.y, 1, below - centre.y});
}

std::optional<bool> is_in_a_hole(const Situation& situation) {
    constexpr int widest_px = 200;
    constexpr int most_places = 100;
    const Rect box = character_box(situation.self.state, situation.settings);
    const Mask& blocked = situation.world.blocked();
    if (!blocked.any({box.x - widest_px, box.y, widest_px, 1}) ||
        !blocked.any({box.right(), box.y, widest_px, 1}))
        return false;
    RouteRequest upwards{situation.position() - Vec2{0, 10 * widest_px}, most_places, situation.view.tick};
    const std::optional<Route> route = situation.graph.search(
        upwards, situation.self.state, situation.surroundings, situation.view.tick, situation.budget);
    return route ? std::optional(route->end() == Route::End::dead_end) : std::nullopt;
}

std::optional<Stride> Navigator::steer(const Situation& situation, Vec2 destination, int max_places) {
    const MoveState& state = situation.self.state;
    const Tick now = situation.view.tick;
    Lookahead lookahead(situation.surroundings, destination, situation.budget);
    const bool has_footing = !is_falling(state, situation.surroundings);
    if (has_footing && lookahead.touches_destination(state)) return Stride{};

    const bool is_stale = route_.is_stale(situation.position(), destination);
    const std::optional<Stride> stride = is_stale ? std::nullopt : route_.best_stride(state, lookahead);
    if (stride || now < next_search_) return stride;
    if (!request_) {
        if (!is_stale && has_footing) situation.graph.relearn(state);
        request_ = {.trusts_since = now - std::min(now, search_pause_ticks)};
        asked_at_ = now;
    }
    request_->destination = destination;
    request_->max_places = max_places;
    return std::nullopt;
}

bool Navigator::search(const MoveState& state, const MappedSurroundings& surroundings, RouteGraph& graph,
                       Tick now, WorkBudget& budget) {
    std::optional<Route> found = graph.search(*request_, state, surroundings, now, budget);
    if (!found) return false;
    request_.reset();
    route_ = std::move(*found);
    failures_ = route_.reaches_destination() ? 0 : std::min(failures_ + 1, max_doublings);
    next_search_ = now + (search_pause_ticks << failures_);
    return true;
}

bool Navigator::found_no_way(Vec2 position, Vec2 destination) const {
    return failures_ > 0 && !route_.is_stale(position, destination);
}

bool Navigator::expects_route(Tick now) const {
    return request_ && now < asked_at_ + patience_ticks;
}

void Navigator::serialize(Archive& archive) {
    route_.serialize(archive);
    archive.optional(request_, [&](RouteRequest& request) { request.serialize(archive); });
    archive(asked_at_, next_search_);
    archive.between(failures_, 0, max_doublings, "a bot's failures");
}

void Navigator::replan(Tick now) {
    if (now >= next_search_ + replan_pause_ticks) route_ = {};
}

}  // namespace rubble
