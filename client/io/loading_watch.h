#pragma once

#include <string>

#include "common/net/connection.h"

namespace rubble {

inline constexpr std::chrono::seconds longest_loading_stall{30};

/// Follows a client's way into a match, so that a slow or stalled download does not pass in silence.
class LoadingWatch {
public:
    enum class News : std::uint8_t {
        none,
        /// Every few seconds, while it loads.
        slow,
        /// It has come no further for `longest_loading_stall`.
        stalled,
    };

    explicit LoadingWatch(Instant now) : advanced_at_(now), told_at_(now) {}

    News observe(bool is_loading, Progress download, Instant now);
    /// How far it has come, such as "loading the level (12 of 300 kB)".
    std::string doing() const;

private:
    bool has_connected_ = false;
    Progress download_;
    Instant advanced_at_;
    Instant told_at_;
};

}  // namespace rubble
