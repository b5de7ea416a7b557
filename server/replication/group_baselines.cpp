#include "server/replication/group_baselines.h"

#include <bit>

namespace rubble {
namespace {

/// The least ticks from each baseline to the one before it: close at first, to pick a sent up soon after a
/// bounce, and then far apart, to pin it down.
constexpr std::array<Tick, max_baselines> baseline_gaps{0, 2, 2, 6, 16};

}  // namespace

void RecentTicks::add(Tick tick) {
    if (tick > newest_) {
        bits_ = tick - newest_ < 64 ? bits_ << (tick - newest_) : 0;
        newest_ = tick;
    }
    if (newest_ - tick < 64) bits_ |= std::uint64_t{1} << (newest_ - tick);
}

RecentTicks RecentTicks::among(const RecentTicks& others) const {
    if (newest_ > others.newest_) return others.among(*this);
    RecentTicks both = *this;
    both.bits_ &= others.newest_ - newest_ < 64 ? others.bits_ >> (others.newest_ - newest_) : 0;
    return both;
}

BaselineAges RecentTicks::baselines(Tick now, Tick known_since, std::size_t most) const {
    BaselineAges ages{};
    std::size_t chosen = 0;
    for (std::uint64_t left = bits_; left != 0 && chosen < most; left &= left - 1) {
        const Tick age = now - newest_ + std::countr_zero(left);
        if (age > max_baseline_age || age > now - known_since) break;
        if (age == 0) continue;
        // If none is old enough, the oldest stays.
        ages[chosen] = static_cast<std::uint8_t>(age);
        if (chosen == 0 || age >= ages[chosen - 1] + baseline_gaps[chosen]) ++chosen;
    }
    return ages;
}

}  // namespace rubble
