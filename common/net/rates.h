#pragma once

#include <algorithm>

#include "common/core/time.h"

namespace rubble {

constexpr double to_seconds(Duration time) {
    return std::chrono::duration<double>(time).count();
}

constexpr Duration from_seconds(double seconds) {
    return std::chrono::duration_cast<Duration>(std::chrono::duration<double>(seconds));
}

/// A token bucket. It starts full.
class RateLimit {
public:
    RateLimit(double per_s, double burst) : per_s_(per_s), burst_(burst), level_(burst) {}

    /// Negative while a debt is being paid back.
    double available(Instant now) const {
        return std::min(burst_, level_ + per_s_ * to_seconds(std::max(now, updated_) - updated_));
    }

    /// It may go into debt, by at most one second's worth.
    void spend(double amount, Instant now) {
        level_ = std::max(available(now) - amount, -per_s_);
        updated_ = std::max(now, updated_);
    }

    bool try_spend(double amount, Instant now) {
        if (available(now) < amount) return false;
        spend(amount, now);
        return true;
    }

    void set_rate(double per_s, double burst, Instant now) {
        spend(0, now);
        per_s_ = per_s;
        burst_ = burst;
    }

private:
    double per_s_;
    double burst_;
    double level_;
    Instant updated_;
};

}  // namespace rubble
