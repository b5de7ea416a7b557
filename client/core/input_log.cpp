#include "client/core/input_log.h"

#include <algorithm>
#include <utility>

#include "common/world/limits.h"

namespace rubble {
namespace {

constexpr std::size_t max_logged_ticks = 256;
/// A clock that is set back by less waits for the ticks that it has already made.
constexpr double max_wait_ticks = 30;

}  // namespace

void InputLog::set(const Input& controls) {
    Input next = normalised(controls);
    next.lag = 0;
    add_presses(new_presses(controls_, next), presses_);
    if (next.move != 0 && next.move != controls_.move) presses_.move = next.move;
    if (next.climb != 0 && next.climb != controls_.climb) presses_.climb = next.climb;
    controls_ = next;
}

Input InputLog::upcoming() const {
    Input input = controls_;
    add_presses(presses_, input);
    if (input.move == 0) input.move = presses_.move;
    if (input.climb == 0) input.climb = presses_.climb;
    return input;
}

void InputLog::receive(const SnapshotHeader& header, Duration round_trip, Instant now) {
    if (!std::exchange(clock_set_, true)) {
        clock_.observe(header.tick + to_seconds(round_trip) * ticks_per_second + 1 - local_ticks(now));
    }
    if (header.timing && holds(header.timing->meant)) {
        clock_.observe(header.timing->came - entries_[header.timing->meant - first_tick_].due_at);
    }
}

bool InputLog::advance(Instant now, std::optional<double> drawn_at) {
    const std::optional<double> reading = clock_.read(now);
    if (!reading) return false;
    const double time = std::clamp<double>(*reading, 0, UINT32_MAX - 1);
    const double behind = time - next_tick();
    if (entries_.empty() || behind < -max_wait_ticks || behind > max_input_ticks) {
        entries_.clear();
        first_tick_ = static_cast<Tick>(time);
    }
    const bool due = next_tick() <= time;
    while (next_tick() <= time) {
        Input input = upcoming();
        if (drawn_at)
            input.lag = static_cast<std::uint8_t>(
                round_to_int(std::clamp<double>(next_tick() - *drawn_at, 0, max_rewind_ticks)));
        entries_.push_back({input, local_ticks(now) - (time - next_tick())});
        presses_ = {};
    }
    for (; entries_.size() > max_logged_ticks; ++first_tick_) entries_.pop_front();
    fraction_ = std::clamp(time + 1 - next_tick(), 0.0, 1.0);
    return due;
}

void InputLog::add_unacknowledged(Inputs& message) const {
    std::size_t first = entries_.size();
    const auto acknowledged = [&](const Entry& entry) {
        return entry.first_message && entry.first_message <= newest_delivered_;
    };
    while (first > 0 && entries_.size() - first < max_input_ticks && !acknowledged(entries_[first - 1]))
        --first;
    message.first_tick = first_tick_ + static_cast<Tick>(first);
    for (; first < entries_.size(); ++first) message.inputs.push_back(entries_[first].input);
}

void InputLog::note_sent(MessageId message) {
    for (auto entry = entries_.rbegin(); entry != entries_.rend() && !entry->first_message; ++entry) {
        entry->first_message = message;
    }
}

void InputLog::note_delivered(MessageId message) {
    newest_delivered_ = std::max(newest_delivered_.value_or(0), message);
}

void InputLog::restart() {
    const Input controls = controls_;
    *this = {};
    controls_ = controls;
}

}  // namespace rubble
