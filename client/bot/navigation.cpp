#include "client/bot/navigation.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <queue>
#include <set>
#include <tuple>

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

/// Landings in one cell count as one place.
constexpr Pixel place_cell_px{12, 8};
/// The search takes a pixel of distance to cost this many ticks. That is more than it does, which favours a
/// quick answer over the shortest way.
constexpr float ticks_per_px = 0.8F;
constexpr std::size_t waypoints_in_sight = 6;
constexpr int lost_px = 64;
constexpr int short_step_ticks = 5;

std::vector<Stride> strides_from(const MoveState& state, const Lookahead& lookahead) {
    const bool climbs = lookahead.can_climb(state);
    const bool is_falling = !state.grounded && !climbs;
    std::vector<Stride> strides;
    for (const std::int8_t side : {std::int8_t{-1}, std::int8_t{1}}) {
        strides.push_back({.move = side, .ticks = short_step_ticks});
        strides.push_back({.move = side, .ticks = longest_lookahead_ticks});
        strides.push_back({.move = side, .jump = !is_falling});
        if (!is_falling) strides.push_back({.move = side, .jump = true, .ticks = longest_lookahead_ticks});
        if (climbs) strides.push_back({.climb = side});
    }
    strides.push_back({.jump = !is_falling});
    if (!climbs && lookahead.stands_on_platform(state))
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
        : lookahead_(situation, destination), destination_(destination) {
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
    bool has_tried_all() const { return open_.empty(); }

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
        for (const Stride stride : strides_from(from.state, lookahead_)) {
            const Landing landing = lookahead_.play(from.state, stride);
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

    Lookahead lookahead_;
    Vec2 destination_;
    std::vector<Place> places_;
    std::priority_queue<Candidate, std::vector<Candidate>, std::greater<>> open_;
    std::set<std::pair<int, int>> seen_;
    std::size_t best_ = 0;
};

constexpr Tick search_pause_ticks = ticks_per_second / 2;
constexpr Tick replan_pause_ticks = 3 * ticks_per_second;
/// Each failure doubles the pause, this many times at most.
constexpr int max_doublings = 4;
/// A route serves until the destination has moved by this share of the way that is left, or by this much.
constexpr float stale_share = 0.3F;
constexpr float stale_px = 24;

}  // namespace

std::optional<Stride> choose_stride(const Situation& situation, Vec2 destination) {
    const MoveState& now = situation.self.state;
    const Vec2 way = destination - situation.position();
    const bool arrived = std::abs(way.x) < arrived_px && way.y > -arrived_px;
    if (arrived && now.grounded) return Stride{};

    const Lookahead lookahead(situation, destination);
    const bool climbs = lookahead.can_climb(now);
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

bool is_in_a_hole(const Situation& situation) {
    constexpr int widest_px = 200;
    constexpr int most_places = 100;
    const Rect box = character_box(situation.self.state, situation.settings);
    const Mask& blocked = situation.world.blocked();
    if (!blocked.any({box.x - widest_px, box.y, widest_px, 1}) ||
        !blocked.any({box.right(), box.y, widest_px, 1}))
        return false;
    RouteSearch search(situation, situation.position() - Vec2{0, 10 * widest_px});
    return !search.run(most_places) && search.has_tried_all();
}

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
    const Lookahead lookahead(situation, destination);
    const bool is_falling = !now.grounded && !lookahead.can_climb(now);
    if (!is_falling && lookahead.touches_destination(now)) return Stride{};

    std::optional<Stride> best;
    int best_progress = std::numeric_limits<int>::min();
    if (!is_falling) {
        std::tie(passed_, best_progress) = progress_at(now.centre);
        if (apart_px(now.centre, waypoints_[passed_].centre) > lost_px) return std::nullopt;
    }
    for (Stride stride : strides_from(now, lookahead)) {
        const Landing landing = lookahead.play(now, stride);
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

void Navigator::replan(Tick now) {
    if (now >= next_search_ + replan_pause_ticks) route_ = {};
}

}  // namespace rubble
