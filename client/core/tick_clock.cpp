#include "client/core/tick_clock.h"

#include <algorithm>
#include <cmath>
#include <vector>

namespace rubble {
namespace {

constexpr std::size_t kept_observations = 72;
constexpr std::size_t observations_per_outlier = 24;
constexpr double max_slew = 0.08;
constexpr double jump_ticks = 15;

}  // namespace

void TickClock::observe(double offset_ticks) {
    observed_.push_back(offset_ticks);
    if (observed_.size() > kept_observations) observed_.pop_front();
    std::vector<double> sorted(observed_.begin(), observed_.end());
    const std::size_t outliers = sorted.size() / observations_per_outlier;
    const auto chosen = margin_ < 0 ? sorted.begin() + outliers : sorted.end() - 1 - outliers;
    std::nth_element(sorted.begin(), chosen, sorted.end());
    target_ = *chosen + margin_;
}

std::optional<double> TickClock::read(Instant now) {
    if (observed_.empty()) return std::nullopt;
    const double local = local_ticks(now);
    if (!last_read_ || std::abs(target_ - offset_) > jump_ticks) {
        offset_ = target_;
    } else {
        const double most = max_slew * std::max(0.0, local - *last_read_);
        offset_ += std::clamp(target_ - offset_, -most, most);
    }
    last_read_ = local;
    return local + offset_;
}

}  // namespace rubble
