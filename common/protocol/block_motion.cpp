#include "common/protocol/block_motion.h"

namespace rubble {
namespace {

BlockGuess travel_between(const BlockPlace& from, const BlockPlace& to) {
    return {steps_between(from[0], to[0], 0), steps_between(from[1], to[1], 1),
            steps_between(from[2], to[2], angle_axis)};
}

bool passes_through(const BlockGuess& guess, const BlockPlace& place) {
    for (std::size_t axis = 0; axis < place.size(); ++axis) {
        if (std::abs(steps_between(nearest_step(guess[axis]), place[axis], axis)) > 1) return false;
    }
    return true;
}

}  // namespace

BlockForecast::BlockForecast(Tick tick, Baselines baselines, int gravity) {
    const auto since = [&](std::size_t i) -> std::int64_t { return baselines[0].tick - baselines[i].tick; };
    if (baselines.size() > 1) short_ = {since(1), tick - baselines[0].tick, gravity};
    if (baselines.size() > 2) {
        long_ = {since(2), tick - baselines[0].tick, gravity};
        between_ = {since(2), -since(1), gravity};
    }
}

BlockOutlook BlockForecast::outlook(std::span<const BlockPlace> past) const {
    const BlockPlace& last = past[0];
    if (past.size() == 1) return {Habit::seen_once, last, Extrapolation().line(last, {})};

    const BlockGuess travel = travel_between(past[1], last);
    const std::int64_t speed = std::abs(travel[0]) + std::abs(travel[1]) + std::abs(travel[2]);
    BlockOutlook outlook{Habit::moving, last, short_.line(last, travel), short_.drop(), travel};
    if (speed <= 8) outlook.habit = speed == 0 ? Habit::resting : Habit::creeping;
    if (speed == 0 || past.size() == 2) return outlook;

    // Over a longer path, the rounding of the baselines counts for less.
    BlockGuess whole = travel_between(past[2], past[1]);
    for (std::size_t axis = 0; axis < whole.size(); ++axis) whole[axis] += travel[axis];
    BlockGuess middle = between_.line(last, whole);
    const bool slid = speed > 8 && passes_through(middle, past[1]);
    middle[0] += between_.drop();
    const bool flew = passes_through(middle, past[1]);
    if (!slid && !flew) return outlook;
    return {flew ? Habit::flying : Habit::sliding, last, long_.line(last, whole), long_.drop(), travel};
}

}  // namespace rubble
