#include "client/bot/route.h"

#include <cmath>
#include <functional>
#include <limits>
#include <queue>
#include <set>
#include <tuple>

namespace rubble {
namespace {

/// Landings in one cell count as one place.
constexpr Pixel place_cell_px{12, 8};
/// The search takes a pixel of distance to cost this many ticks. That is more than it does, which favours a
/// quick answer over the shortest way.
constexpr float ticks_per_px = 0.8F;
constexpr std::size_t waypoints_in_sight = 6;
constexpr int lost_px = 64;
constexpr int short_step_ticks = 5;

std::vector<Stride> strides_from(const MoveState& state, const Rehearsal& rehearsal) {
    const bool climbs = rehearsal.can_climb(state);
    const bool is_falling = !state.grounded && !climbs;
    std::vector<Stride> strides;
    for (const std::int8_t side : {std::int8_t{-1}, std::int8_t{1}}) {
        strides.push_back({.move = side, .ticks = short_step_ticks});
        strides.push_back({.move = side, .ticks = longest_rehearsal_ticks});
        strides.push_back({.move = side, .jump = !is_falling});
        if (!is_falling) strides.push_back({.move = side, .jump = true, .ticks = longest_rehearsal_ticks});
        if (climbs) strides.push_back({.climb = side});
    }
    strides.push_back({.jump = !is_falling});
    if (!climbs && rehearsal.stands_on_platform(state))
        strides.push_back({.climb = 1, .ticks = short_step_ticks});
    return strides;
}

/// Height counts double, as it takes a jump or a fall to make up.
int apart_px(Pixel a, Pixel b) {
    return std::abs(a.x - b.x) + 2 * std::abs(a.y - b.y);
}

struct Place {
    MoveState state;
    int ticks = 0;
    std::size_t came_from = 0;
};

/// A* over strides.
class RouteSearch {
public:
    RouteSearch(const Situation& situation, Vec2 destination)
        : rehearsal_(situation, destination), destination_(destination) {
        add({situation.self.state});
    }

    /// Says whether it arrived. `best()` is then that place.
    bool run(int max_places) {
        for (int count = 0; count < max_places && !open_.empty(); ++count) {
            const std::size_t index = open_.top().second;
            open_.pop();
            if (expand(index)) return true;
        }
        return false;
    }

    const std::vector<Place>& places() const { return places_; }
    std::size_t best() const { return best_; }

private:
    float distance_px(const Place& place) const { return length(to_vec(place.state.centre) - destination_); }

    void add(const Place& place) {
        const Pixel centre = place.state.centre;
        if (!seen_.emplace(floor_div(centre.x, place_cell_px.x), floor_div(centre.y, place_cell_px.y)).second)
            return;
        places_.push_back(place);
        open_.emplace(place.ticks + round_to_int(distance_px(place) * ticks_per_px), places_.size() - 1);
        if (distance_px(place) < distance_px(places_[best_])) best_ = places_.size() - 1;
    }

    bool expand(std::size_t index) {
        const Place from = places_[index];
        for (const Stride stride : strides_from(from.state, rehearsal_)) {
            const Landing landing = rehearsal_.play(from.state, stride);
            if (landing.is_fatal) continue;
            const Place place{landing.state, from.ticks + landing.ticks, index};
            if (landing.arrival) {
                best_ = places_.size();
                places_.push_back(place);
                return true;
            }
            add(place);
        }
        return false;
    }

    using Candidate = std::pair<int, std::size_t>;

    Rehearsal rehearsal_;
    Vec2 destination_;
    std::vector<Place> places_;
    std::priority_queue<Candidate, std::vector<Candidate>, std::greater<>> open_;
    std::set<std::pair<int, int>> seen_;
    std::size_t best_ = 0;
};

}  // namespace

Route::Route(const Situation& situation, Vec2 destination, int max_places) : destination_(destination) {
    RouteSearch search(situation, destination);
    reaches_destination_ = search.run(max_places);
    for (std::size_t index = search.best();; index = search.places()[index].came_from) {
        const Place& place = search.places()[index];
        waypoints_.push_back({place.state.centre, place.ticks});
        if (index == 0) break;
    }
    std::ranges::reverse(waypoints_);
}

std::pair<std::size_t, int> Route::progress_at(Pixel centre) const {
    std::pair best(passed_, std::numeric_limits<int>::min());
    for (std::size_t i = passed_; i < std::min(passed_ + waypoints_in_sight, waypoints_.size()); ++i) {
        const int progress = waypoints_[i].ticks - 2 * apart_px(centre, waypoints_[i].centre);
        if (progress > best.second) best = {i, progress};
    }
    return best;
}

std::optional<Stride> Route::follow(const Situation& situation, Vec2 destination) {
    if (waypoints_.empty()) return std::nullopt;
    const MoveState& now = situation.self.state;
    const Rehearsal rehearsal(situation, destination);
    const bool is_falling = !now.grounded && !rehearsal.can_climb(now);
    if (!is_falling && rehearsal.touches_destination(now)) return Stride{};

    std::optional<Stride> best;
    int best_progress = std::numeric_limits<int>::min();
    if (!is_falling) {
        std::tie(passed_, best_progress) = progress_at(now.centre);
        if (apart_px(now.centre, waypoints_[passed_].centre) > lost_px) return std::nullopt;
    }
    for (Stride stride : strides_from(now, rehearsal)) {
        const Landing landing = rehearsal.play(now, stride);
        if (landing.is_fatal) continue;
        const int progress = landing.arrival ? std::numeric_limits<int>::max() - *landing.arrival
                                             : progress_at(landing.state.centre).second;
        if (progress <= best_progress) continue;
        if (landing.arrival && landing.state.grounded && !stride.jump)
            stride.ticks = std::min(stride.ticks, *landing.arrival + 1);
        best = stride;
        best_progress = progress;
    }
    return best;
}

}  // namespace rubble
