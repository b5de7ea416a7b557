#include "common/net/congestion.h"

#include "common/net/rates.h"

namespace rubble {

namespace {

constexpr double first_bytes_per_s = 64e3;
constexpr double least_bytes_per_s = 6e3;
constexpr Duration least_round_length = std::chrono::milliseconds(100);
constexpr Duration tolerated_queue = std::chrono::milliseconds(40);
constexpr Duration base_period = std::chrono::seconds(15);
constexpr int fates_to_judge = 48;
constexpr double heavy_loss = 0.38;

}  // namespace

CongestionControl::CongestionControl(double max_bytes_per_s, Instant now)
    : max_bytes_per_s_(max_bytes_per_s),
      bytes_per_s_(std::min(first_bytes_per_s, max_bytes_per_s)),
      round_{now},
      base_period_began_(now),
      slowed_at_(now) {}

void CongestionControl::restart(Instant now) {
    const double before = bytes_per_s_;
    *this = CongestionControl(max_bytes_per_s_, now);
    bytes_per_s_ = std::min(bytes_per_s_, before);
}

void CongestionControl::on_fate(Instant sent_at, bool lost) {
    if (sent_at < slowed_at_) return;
    ++fates_;
    if (lost) ++losses_;
}

void CongestionControl::on_round_trip(Instant sent_at, Duration sample, const RoundTripEstimate& estimate,
                                      Instant now) {
    base_now_ = std::min(base_now_, sample);
    if (sent_at < round_.began) return;
    round_.least_round_trip = std::min(round_.least_round_trip, sample);
    if (sent_at - round_.began >= least_round_length && now > round_.began) end_round(estimate.jitter(), now);
}

Duration CongestionControl::standing_queue(Duration jitter, Instant now) {
    const Duration queue = round_.least_round_trip - std::min(base_now_, base_before_);
    const bool queued = queue > tolerated_queue + 2 * jitter;
    // Delay that stays at the least rate is a longer route, and no queue of ours.
    const bool rerouted = queued && bytes_per_s_ <= least_bytes_per_s;
    if (rerouted || now - base_period_began_ >= base_period) {
        base_before_ = rerouted ? round_.least_round_trip : base_now_;
        base_now_ = round_.least_round_trip;
        base_period_began_ = now;
    }
    return queued ? queue : Duration();
}

bool CongestionControl::has_heavy_loss() {
    if (fates_ < fates_to_judge) return false;
    const bool heavy = losses_ > heavy_loss * fates_;
    fates_ = losses_ = 0;
    return heavy;
}

double CongestionControl::gain(double delivering) const {
    if (!capacity_bytes_per_s_) return 2;
    if (delivering > 1.3 * *capacity_bytes_per_s_) return 1.4;  // The link has become better.
    return bytes_per_s_ < 0.75 * *capacity_bytes_per_s_ ? 1.25 : 1.05;
}

void CongestionControl::end_round(Duration jitter, Instant now) {
    const double seconds = to_seconds(now - round_.began);
    const double delivering = round_.delivered_bytes / seconds;
    const double queue_s = to_seconds(standing_queue(jitter, now));
    if (has_heavy_loss() || queue_s > 0) {
        // The longer the queue, the further under what got through, so that it drains.
        bytes_per_s_ = std::min(0.9 * bytes_per_s_, delivering * std::clamp(1 - queue_s, 0.5, 0.85));
        capacity_bytes_per_s_ = std::max(delivering, least_bytes_per_s);
        fates_ = losses_ = 0;
        slowed_at_ = now;
    } else {
        // A rate that is not being used proves nothing, so it grows only a little past what got through.
        const double ceiling = std::max({bytes_per_s_, 3 * delivering, first_bytes_per_s});
        bytes_per_s_ = std::min(bytes_per_s_ * gain(delivering), ceiling);
    }
    bytes_per_s_ = std::min(std::max(bytes_per_s_, least_bytes_per_s), max_bytes_per_s_);
    round_ = {now};
}

}  // namespace rubble
