#include "common/bot/walker.h"

#include <algorithm>
#include <cstdlib>
#include <utility>

namespace rubble {
namespace {

/// A search trusts what has been checked this lately, and each setback halves that.
constexpr Tick trusted_ticks = 8 * ticks_per_second;
/// Bodies that move can spoil a way again and again. These two make sure that every order ends.
constexpr int max_idle_strides = 6;
constexpr int max_setbacks = 12;
constexpr float step_px = 12;

/// Orders routes by how far they are from done. Any that arrives is nearer than any that does not.
int left_to_do(const Route& route) {
    constexpr int unreached = 1 << 22;
    const Route::Waypoint& last = route.waypoints().back();
    return route.reaches_destination()
               ? last.cost
               : unreached + round_to_int(length(to_vec(last.centre) - route.destination()));
}

/// The last few pixels, which put the middle of a character where its edge has touched.
std::optional<Stride> centring_step(int x, const MoveState& state, Lookahead& lookahead) {
    const std::optional<Stride> step = walk_to(x, state, lookahead.surroundings().settings);
    if (!step || !state.grounded) return std::nullopt;
    const MoveState end = lookahead.play(state, *step).state;
    const bool is_nearer = std::abs(end.centre.x - x) < std::abs(state.centre.x - x);
    return is_nearer && end.grounded && lookahead.touches_destination(end) ? step : std::nullopt;
}

}  // namespace

void Walker::take(Stride stride) {
    stride_ = stride;
    stride_age_ = 0;
}

std::optional<Stride> Walker::follow_route(const MoveState& state, Lookahead& lookahead) {
    const std::size_t passed = route_.passed();
    const std::optional<Stride> stride = route_.next_stride(state, lookahead);
    idle_strides_ = route_.passed() == passed ? idle_strides_ + 1 : 0;
    return idle_strides_ <= max_idle_strides ? stride : std::nullopt;
}

Walker::Status Walker::step(Vec2 destination, const MoveState& state, const MappedSurroundings& surroundings,
                            RouteGraph& graph, Tick now, WorkBudget& budget) {
    Lookahead lookahead(surroundings, destination, budget);
    const bool is_same_order = route_.destination() == destination;
    has_passed_destination_ = is_same_order && route_.end() == Route::End::past_destination &&
                              (has_passed_destination_ || lookahead.touches_destination(state));
    if (stride_ && !has_landed(*stride_, ++stride_age_, state, surroundings)) return Status::under_way;
    stride_.reset();
    if (has_passed_destination_) return Status::arrived;
    if (budget.is_spent()) return Status::under_way;

    if (lookahead.touches_destination(state) && !is_falling(state, surroundings)) {
        const std::optional<Stride> step = centring_step(floor_to_int(destination.x), state, lookahead);
        if (!step || std::exchange(is_centring_, true)) return Status::arrived;
        take(*step);
        return Status::under_way;
    }
    is_centring_ = false;
    if (has_given_up_ && length(destination - route_.destination()) <= step_px) return Status::no_way;
    has_given_up_ = false;
    const bool is_stale = route_.waypoints().empty() || route_.is_stale(to_vec(state.centre), destination);
    if (!request_ && !is_stale) {
        if (const std::optional<Stride> stride = follow_route(state, lookahead)) {
            take(*stride);
            return Status::under_way;
        }
    }
    if (!request_) {
        const bool is_surprised = !is_stale && is_same_order;
        if (is_surprised && !is_falling(state, surroundings)) graph.relearn(state);
        if (!is_surprised) least_left_ = INT32_MAX;
        request_ = {.max_places = RouteGraph::most_places,
                    .trusts_since = now - std::min(now, trusted_ticks >> std::min(setbacks_, 16)),
                    .surprised_at = is_surprised ? now : 0};
        is_second_search_ = false;
    }
    request_->destination = destination;
    return Status::under_way;
}

void Walker::search(const MoveState& state, const MappedSurroundings& surroundings, RouteGraph& graph,
                    Tick now, WorkBudget& budget) {
    std::optional<Route> found = graph.search(*request_, state, surroundings, now, budget);
    if (!found) return;
    if (!found->reaches_destination() && !std::exchange(is_second_search_, true)) {
        // What it trusted may have changed, and the nearest place may be one that there is no way back from.
        request_->trusts_since = now;
        return;
    }
    request_.reset();
    route_ = std::move(*found);
    idle_strides_ = 0;
    const int left = left_to_do(route_);
    setbacks_ = left < least_left_ ? 0 : setbacks_ + 1;
    least_left_ = std::min(least_left_, left);
    // A route that does not arrive is worth going only if it leads on by more than a step.
    const bool leads_nowhere = !route_.reaches_destination() &&
                               length(to_vec(route_.waypoints().back().centre - state.centre)) <= step_px;
    has_given_up_ = leads_nowhere || setbacks_ >= max_setbacks;
}

void Walker::serialize(Archive& archive) {
    route_.serialize(archive);
    archive.optional(request_, [&](RouteRequest& request) { request.serialize(archive); });
    archive.optional(stride_, [&](Stride& stride) { stride.serialize(archive); });
    archive.within(1 << 24, "a walker's count", stride_age_, idle_strides_, setbacks_);
    archive(least_left_, is_second_search_, is_centring_, has_passed_destination_, has_given_up_);
}

}  // namespace rubble
