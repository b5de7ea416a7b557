#pragma once

#include <deque>
#include <optional>

#include "common/net/rates.h"

namespace rubble {

/// The local time, in ticks.
constexpr double local_ticks(Instant now) {
    return to_seconds(now.time_since_epoch()) * ticks_per_second;
}

/// Estimates a match's time as the local time plus an offset. Each observation is the offset with which one
/// datagram would have been just in time. The clock aims a margin beyond the worst of the recent
/// observations, outliers aside, so it adapts to a link's delay, jitter and loss. It gets there by running a
/// little fast or slow, since a jump would show.
class TickClock {
public:
    /// A positive margin keeps it ahead of the observations, and a negative one behind them.
    explicit TickClock(double margin_ticks) : margin_(margin_ticks) {}

    void observe(double offset_ticks);

    /// Nothing before the first observation. It jumps, even backwards, only if it is far out.
    std::optional<double> read(Instant now);

private:
    double margin_;
    std::deque<double> observed_;
    double target_ = 0;
    double offset_ = 0;
    std::optional<double> last_read_;
};

}  // namespace rubble
