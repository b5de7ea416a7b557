#pragma once

#include <array>
#include <cstdint>

#include "common/core/time.h"

namespace rubble {

struct TickStats {
    /// The upper bounds of `counts`, whose last entry takes the rest.
    static constexpr std::array<double, 10> bounds_s{0.0001, 0.00025, 0.0005, 0.001, 0.002,
                                                     0.004,  0.008,   0.0166, 0.033, 0.1};
    std::array<std::uint64_t, bounds_s.size() + 1> counts{};
    double total_s = 0;
    /// Ticks that ended after the next was due.
    std::uint64_t overruns = 0;
    /// Ticks' worth of time that the match has given up, being too late to catch up.
    std::uint64_t skipped = 0;
};

/// When a room's next tick is due. A late room catches up by a bounded number of ticks, and lets the rest go.
class TickSchedule {
public:
    static constexpr std::int64_t max_catch_up_ticks = 15;
    /// A room that plays fewer ticks a second than this builds up lag, and one that plays more works it off.
    static constexpr std::int64_t least_ticks_per_second = 15;
    static constexpr Duration unhealthy_lag = std::chrono::seconds(5);

    /// For the first tick, and the first after a pause.
    void restart(Instant now) {
        origin_ = lagging_since_ = now;
        ticks_ = 0;
    }

    Instant due() const { return origin_ + duration_of(ticks_); }

    /// The room's lag is the time since then. Unlike due(), skipping ticks does not bring it forward.
    Instant lagging_since() const { return lagging_since_; }

    /// Counts a tick, and returns how many it skips.
    std::int64_t note_tick(Instant began, Instant ended);

    const TickStats& stats() const { return stats_; }

private:
    Instant origin_;
    Instant lagging_since_;
    std::int64_t ticks_ = 0;
    TickStats stats_;
};

}  // namespace rubble
