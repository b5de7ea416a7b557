#include "common/bot/route.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <tuple>

namespace rubble {
namespace {

constexpr std::size_t waypoints_in_sight = 6;
constexpr int lost_px = 64;
/// A route serves until the destination has moved by this share of the way that is left, or by this much.
constexpr float stale_share = 0.3F;
constexpr float stale_px = 24;

/// Height counts double, as it takes a jump or a fall to make up.
int apart_px(Pixel a, Pixel b) {
    return std::abs(a.x - b.x) + 2 * std::abs(a.y - b.y);
}

/// As near as two landings can be that the search takes for one place.
bool is_at(Pixel centre, const Route::Waypoint& waypoint) {
    return std::abs(centre.x - waypoint.centre.x) <= 12 && std::abs(centre.y - waypoint.centre.y) <= 8;
}

}  // namespace

std::optional<Stride> walk_to(int x, const MoveState& state, const Settings& settings) {
    const int speed = build_of(settings, state.tuning).walk;
    const int way_px = x - state.centre.x;
    if (speed <= 0) return std::nullopt;
    const int ticks =
        std::min((std::abs(way_px) * subpixels_per_px + (speed - 1) / 2) / speed, longest_lookahead_ticks);
    if (ticks == 0) return std::nullopt;
    return Stride{.move = static_cast<std::int8_t>(way_px < 0 ? -1 : 1), .ticks = ticks, .held_ticks = ticks};
}

bool Route::is_stale(Vec2 position, Vec2 destination) const {
    return length(destination - destination_) >
           std::max(stale_px, stale_share * length(destination - position));
}

std::pair<std::size_t, int> Route::progress_at(Pixel centre) const {
    std::pair best(passed_, std::numeric_limits<int>::min());
    for (std::size_t i = passed_; i < std::min(passed_ + waypoints_in_sight, waypoints_.size()); ++i) {
        const int progress = waypoints_[i].cost - 2 * apart_px(centre, waypoints_[i].centre);
        if (progress > best.second) best = {i, progress};
    }
    return best;
}

std::optional<Stride> Route::best_stride(const MoveState& state, Lookahead& lookahead) {
    if (waypoints_.empty()) return std::nullopt;
    const MappedSurroundings& around = lookahead.surroundings();
    std::vector<Stride> strides = strides_from(state, around);
    int best_progress = std::numeric_limits<int>::min();
    if (!is_falling(state, around)) {
        std::tie(passed_, best_progress) = progress_at(state.centre);
        const Pixel waypoint = waypoints_[passed_].centre;
        if (apart_px(state.centre, waypoint) > lost_px) return std::nullopt;
        if (const auto step = walk_to(waypoint.x, state, around.settings)) strides.push_back(*step);
    }
    std::optional<Stride> best;
    for (Stride stride : strides) {
        const Landing landing = lookahead.play_until_arrival(state, stride);
        if (landing.is_fatal) continue;
        const bool arrives = landing.arrival &&
                             (end_ == End::past_destination || lookahead.touches_destination(landing.state));
        const int progress = arrives ? std::numeric_limits<int>::max() - *landing.arrival
                                     : progress_at(landing.state.centre).second;
        if (progress <= best_progress) continue;
        best = stride;
        best_progress = progress;
    }
    return best;
}

std::optional<Stride> Route::next_stride(const MoveState& state, Lookahead& lookahead) {
    if (passed_ + 1 < waypoints_.size()) {
        const Waypoint& here = waypoints_[passed_];
        const Waypoint& next = waypoints_[passed_ + 1];
        const Settings& settings = lookahead.surroundings().settings;
        const bool must_arrive = reaches_destination() && passed_ + 2 == waypoints_.size();
        // Aiming each walk at its waypoint keeps errors from adding up before a jump.
        const bool is_walk = !here.stride.jump && here.stride.move != 0;
        for (const std::optional<Stride> stride :
             {is_walk ? walk_to(next.centre.x, state, settings) : std::nullopt, std::optional(here.stride)}) {
            if (!stride) continue;
            const Landing landing = lookahead.play(state, *stride);
            if (landing.is_fatal || !is_at(landing.state.centre, next) || (must_arrive && !landing.arrival))
                continue;
            ++passed_;
            return stride;
        }
        if (const auto step = walk_to(here.centre.x, state, settings); step && is_at(state.centre, here)) {
            const Pixel end = lookahead.play(state, *step).state.centre;
            if (apart_px(end, here.centre) < apart_px(state.centre, here.centre)) return step;
        }
    }
    return best_stride(state, lookahead);
}

void Route::serialize(Archive& archive) {
    archive.list(waypoints_, SIZE_MAX, [&](Waypoint& waypoint) {
        archive.within(farthest_place_px, "a waypoint", waypoint.centre, waypoint.cost);
        waypoint.stride.serialize(archive);
    });
    auto passed = static_cast<std::uint32_t>(passed_);
    archive(passed);
    archive.require(passed == 0 || passed < waypoints_.size(), "a route's progress");
    passed_ = passed;
    archive.within(farthest_place_px, "a route's destination", destination_);
    archive.choice(end_, End::past_destination, "a route's end");
}

}  // namespace rubble
