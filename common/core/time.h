#pragma once

#include <chrono>
#include <cstdint>

namespace rubble {

/// The number of steps that a match has taken.
using Tick = std::uint32_t;

inline constexpr int ticks_per_second = 60;
inline constexpr double tick_seconds = 1.0 / ticks_per_second;

/// The nearest whole number of ticks to a time that is not negative.
constexpr Tick ticks_in(double seconds) {
    return static_cast<Tick>(seconds * 2 * ticks_per_second + 1) / 2;
}

/// Protocol code is handed the time and never reads it, so tests can make it up.
using Instant = std::chrono::steady_clock::time_point;
using Duration = std::chrono::steady_clock::duration;

constexpr Duration duration_of(std::int64_t ticks) {
    return Duration(std::chrono::seconds(ticks)) / ticks_per_second;
}

}  // namespace rubble
