#include "client/io/loading_watch.h"

#include <fmt/core.h>

namespace rubble {

LoadingWatch::News LoadingWatch::observe(bool is_loading, Progress download, Instant now) {
    constexpr std::chrono::seconds telling_interval{5};
    if (!is_loading) {
        advanced_at_ = told_at_ = now;
        return News::none;
    }
    has_connected_ = true;
    if (download.total_bytes == download_.total_bytes && download.received_bytes > download_.received_bytes)
        advanced_at_ = now;
    download_ = download;
    if (now - advanced_at_ >= longest_loading_stall) return News::stalled;
    if (now - told_at_ < telling_interval) return News::none;
    told_at_ = now;
    return News::slow;
}

std::string LoadingWatch::doing() const {
    if (!has_connected_) return "waiting for the server's answer";
    if (download_.total_bytes == 0) return "waiting for the match";
    return fmt::format("loading the level ({} of {} kB)", download_.received_bytes / 1000,
                       (download_.total_bytes + 999) / 1000);
}

}  // namespace rubble
