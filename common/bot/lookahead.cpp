#include "common/bot/lookahead.h"

#include <algorithm>
#include <iterator>

#include "common/core/polygon.h"
#include "common/world/limits.h"

namespace rubble {
namespace {

/// Bodies further than this from where a stride begins are left out of it.
constexpr int stride_reach_px = 200;
constexpr int short_step_ticks = 5;
/// However slow a character is, a walk or a climb should take it this far, to another place of a route.
constexpr int least_walk_px = 16;

}  // namespace

Input Stride::input_at(int tick) const {
    const bool is_held = tick < std::min(ticks, held_ticks);
    return {.move = tick < ticks ? move : std::int8_t{0},
            .jump = is_held && jump,
            .climb = is_held ? climb : std::int8_t{0}};
}

void Stride::serialize(Archive& archive) {
    archive.within(1, "a stride's direction", move, climb);
    archive(jump);
    archive.between(ticks, 0, longest_lookahead_ticks, "a stride's length");
    archive.between(held_ticks, 0, longest_lookahead_ticks, "a stride's length");
}

bool can_climb(const MoveState& state, const MappedSurroundings& surroundings) {
    if (state.rope.length != 0) return true;
    const Vec2 middle = to_vec(state.centre) + Vec2{0.5F, 0.5F};
    const Vec2 soles{middle.x,
                     static_cast<float>(character_box(state, surroundings.settings).bottom()) + 0.5F};
    return surroundings.known_zones->any_in(
        character_box(state, surroundings.settings).grown(1), [&](const ActiveZone& near) {
            const auto holds = [&](Vec2 point) {
                return near.bounds.contains(pixel_at(point)) && contains(near.zone->outline, point);
            };
            return (near.zone->climb || near.zone->buoyancy > 0) && (holds(middle) || holds(soles));
        });
}

bool is_falling(const MoveState& state, const MappedSurroundings& surroundings) {
    return !state.grounded && !can_climb(state, surroundings);
}

bool has_landed(Stride stride, int ticks, const MoveState& state, const MappedSurroundings& surroundings) {
    if (ticks >= longest_lookahead_ticks) return true;
    if (ticks == 0 || ticks < std::min(stride.ticks, stride.held_ticks)) return false;
    return state.grounded || (state.velocity.y >= 0 && can_climb(state, surroundings));
}

std::vector<Stride> strides_from(const MoveState& state, const MappedSurroundings& surroundings) {
    const Build build = build_of(surroundings.settings, state.tuning);
    const int walk_ticks = std::clamp(least_walk_px * subpixels_per_px / std::max(build.walk, 1),
                                      stride_ticks, longest_lookahead_ticks);
    const bool climbs = can_climb(state, surroundings);
    const bool may_jump = state.grounded || climbs;
    std::vector<Stride> strides;
    strides.reserve(12);
    for (const std::int8_t side : {std::int8_t{-1}, std::int8_t{1}}) {
        strides.push_back({.move = side, .ticks = short_step_ticks});
        strides.push_back({.move = side, .ticks = longest_lookahead_ticks, .held_ticks = walk_ticks});
        strides.push_back({.move = side, .jump = may_jump});
        if (may_jump) strides.push_back({.move = side, .jump = true, .ticks = longest_lookahead_ticks});
        if (climbs) strides.push_back({.climb = side, .ticks = walk_ticks, .held_ticks = walk_ticks});
    }
    strides.push_back({.jump = may_jump});
    if (!climbs && state.grounded && surroundings.has_platform(rows_under(build.box_at(state.centre))))
        strides.push_back({.climb = 1, .ticks = short_step_ticks});
    return strides;
}

bool Lookahead::touches_destination(const MoveState& state) const {
    return character_box(state, surroundings_.settings).grown(1).contains(destination_);
}

Landing Lookahead::play(const MoveState& from, Stride stride) {
    if (gathered_at_ != from.centre) {
        gathered_at_ = from.centre;
        const Rect reach = Rect{from.centre.x, from.centre.y, 1, 1}.grown(stride_reach_px);
        near_.clear();
        surroundings_.obstacles.for_each_in(reach,
                                            [&](const Obstacle& obstacle) { near_.push_back(obstacle); });
        budget_.left -= std::ssize(near_) / 4;
    }
    Surroundings around = surroundings_;
    around.obstacles = near_;
    const Build build = build_of(around.settings, from.tuning);
    Landing landing{.state = from, .swept = build.box_at(from.centre)};
    MoveState& state = landing.state;
    while (!landing.is_fatal && !has_landed(stride, landing.ticks, state, surroundings_)) {
        state = move(state, stride.input_at(landing.ticks++), around);
        const Rect box = build.box_at(state.centre);
        landing.swept = enclosing(landing.swept, box);
        if (!landing.arrival && box.grown(1).contains(destination_)) landing.arrival = landing.ticks;
        landing.is_fatal = state.centre.y > around.level->bounds.bottom() || !within_reach(state.centre);
        // A body may have come to lie where it starts, and each tick of trying to get clear of that is dear.
        if (landing.ticks == 1 && !around.is_free(box)) landing.is_fatal = true;
    }
    // Each body that is near makes a move dearer.
    budget_.left -= landing.ticks + landing.ticks * std::ssize(near_) / 8;
    return landing;
}

Landing Lookahead::play_until_arrival(const MoveState& from, Stride& stride) {
    const Landing whole = play(from, stride);
    if (!whole.arrival || stride.jump || *whole.arrival >= whole.ticks) return whole;
    Stride shorter = stride;
    shorter.ticks = std::min(stride.ticks, *whole.arrival);
    const Landing landing = play(from, shorter);
    if (!landing.arrival || landing.is_fatal) return whole;
    stride = shorter;
    return landing;
}

}  // namespace rubble
