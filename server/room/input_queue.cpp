#include "server/room/input_queue.h"

#include <algorithm>

namespace rubble {
namespace {

constexpr Tick max_ticks_ahead = 2 * ticks_per_second;
constexpr int repeated_ticks = 10;

/// An input that a long outage held up says nothing about the client's clock.
constexpr Tick max_timed_repeats = 8;

std::int64_t lateness(InputTiming timing) {
    return std::int64_t{timing.came} - timing.meant;
}

}  // namespace

void InputQueue::receive(const Inputs& inputs, Tick now) {
    const Tick end = inputs.first_tick + static_cast<Tick>(inputs.inputs.size());
    const Tick first_new = std::max(inputs.first_tick, next_tick_);
    if (first_new >= end) return;
    const InputTiming timing{std::max(first_new, end - std::min(end, max_timed_repeats)), now};
    if (!timing_ || lateness(timing) > lateness(*timing_)) timing_ = timing;

    for (Tick tick = first_new; tick < end && tick < now + max_ticks_ahead; ++tick) {
        const Input& input = inputs.inputs[tick - inputs.first_tick];
        if (tick >= now) {
            waiting_.emplace_back(tick, input);
        } else {
            note_late(input);
        }
        newest_ = input;
        next_tick_ = tick + 1;
    }
}

void InputQueue::note_late(const Input& input) {
    add_presses(new_presses(newest_, input), late_presses_);
    held_ = input;
    silent_ticks_ = 0;
}

Input InputQueue::take(Tick now) {
    const auto later = std::ranges::upper_bound(waiting_, now, {}, &std::pair<Tick, Input>::first);
    if (later != waiting_.begin() && std::prev(later)->first == now) {
        held_ = std::prev(later)->second;
        silent_ticks_ = 0;
    } else if (silent_ticks_ < repeated_ticks) {
        ++silent_ticks_;
    } else {
        held_ = {.aim = held_.aim, .weapon = held_.weapon, .target = held_.target};
    }
    waiting_.erase(waiting_.begin(), later);
    Input input = held_;
    add_presses(std::exchange(late_presses_, {}), input);
    return input;
}

}  // namespace rubble
