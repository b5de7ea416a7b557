#include "client/bot/navigator.h"

namespace rubble {
namespace {

constexpr Tick search_pause_ticks = ticks_per_second / 2;
constexpr Tick doubt_pause_ticks = 3 * ticks_per_second;
/// Each failure doubles the pause, this many times at most.
constexpr int max_doublings = 4;
/// A route serves until the destination has moved by this share of the way that is left, or by this much.
constexpr float stale_share = 0.3F;
constexpr float stale_px = 24;

}  // namespace

std::optional<Stride> Navigator::steer(const Situation& situation, Vec2 destination, int max_places) {
    const float moved_px = length(destination - route_.destination());
    const bool is_stale =
        moved_px > std::max(stale_px, stale_share * length(destination - situation.position()));
    const std::optional<Stride> stride = route_.follow(situation, destination);
    if (stride && !is_stale) return stride;
    if (situation.view.tick < next_search_) return is_stale ? std::nullopt : stride;

    route_ = Route(situation, destination, max_places);
    failures_ = route_.reaches_destination() ? 0 : std::min(failures_ + 1, max_doublings);
    next_search_ = situation.view.tick + (search_pause_ticks << failures_);
    return route_.follow(situation, destination);
}

void Navigator::doubt_route(Tick now) {
    if (now >= next_search_ + doubt_pause_ticks) route_ = {};
}

}  // namespace rubble
