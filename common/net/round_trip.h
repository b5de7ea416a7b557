#pragma once

#include <algorithm>
#include <optional>

#include "common/core/time.h"

namespace rubble {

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

}  // namespace rubble
