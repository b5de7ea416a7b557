#pragma once

#include <algorithm>
#include <optional>

#include "common/core/time.h"

namespace rubble {

/// A moving average and mean deviation of the round trip, as TCP keeps them (RFC 6298).
class RoundTripEstimate {
public:
    void add(Duration sample) {
        if (latest_) {
            jitter_ += (std::chrono::abs(sample - *latest_) - jitter_) / 16;
            deviation_ += (std::chrono::abs(sample - smoothed_) - deviation_) / 8;
            smoothed_ += (sample - smoothed_) / 8;
        } else {
            smoothed_ = sample;
            deviation_ = sample / 4;
        }
        latest_ = sample;
    }

    Duration smoothed() const { return smoothed_; }
    /// Unlike the deviation, it hardly grows while a queue fills.
    Duration jitter() const { return jitter_; }

    /// How long a packet may go unacknowledged before it is taken as lost.
    Duration patience() const {
        using std::chrono::milliseconds;
        constexpr Duration peer_holds_ack = milliseconds(80);
        if (!latest_) return milliseconds(500);
        return std::min<Duration>(smoothed_ + 4 * deviation_ + peer_holds_ack, milliseconds(3000));
    }

private:
    std::optional<Duration> latest_;
    Duration smoothed_{};
    Duration deviation_{};
    Duration jitter_{};
};

/// Chooses the send rate, once a round trip. A queue shows as delay, so delay is the main signal. Radio links
/// lose packets without being full, so loss counts only when it is heavy.
class CongestionControl {
public:
    CongestionControl(double max_bytes_per_s, Instant now);

    double bytes_per_s() const { return bytes_per_s_; }

    void on_delivered(std::size_t bytes) { round_.delivered_bytes += bytes; }
    /// Every packet's fate, in the order that they were sent.
    void on_fate(Instant sent_at, bool lost);
    void on_round_trip(Instant sent_at, Duration sample, const RoundTripEstimate& estimate, Instant now);

    /// Forgets the path, after a silence or a change of address.
    void restart(Instant now);

private:
    struct Round {
        Instant began;
        double delivered_bytes = 0;
        Duration least_round_trip = Duration::max();
    };

    void end_round(Duration jitter, Instant now);
    /// How far the round trip has risen above the path's own, or 0 if jitter explains that.
    Duration standing_queue(Duration jitter, Instant now);
    double gain(double delivering) const;
    bool has_heavy_loss();

    double max_bytes_per_s_;
    double bytes_per_s_;
    Round round_;
    /// What got through at the last slowdown. The rate creeps while it is near this.
    std::optional<double> capacity_bytes_per_s_;

    /// The least round trips of this period and the one before, which stand for the path with no queue.
    Duration base_now_ = Duration::max();
    Duration base_before_ = Duration::max();
    Instant base_period_began_;

    /// Packets from before the last slowdown say nothing about the present rate.
    Instant slowed_at_;
    int fates_ = 0;
    int losses_ = 0;
};

}  // namespace rubble
