#pragma once

#include <chrono>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <optional>
#include <string>

namespace rubble {

struct DeliveryFailure {
    enum class Kind : std::uint8_t {
        /// The backend has turned this report down, so another try would be of no use.
        refused,
        /// The backend has failed, perhaps because of this very report.
        failed,
        /// The backend is down or busy, or the disk is full, so no other report would fare better.
        unavailable
    };

    std::string why;
    Kind kind = Kind::failed;
    /// The backend wants no call for this long.
    std::chrono::seconds retry_after{};
};

struct Delivery {
    /// One JSON object and a line end.
    std::string line;
    /// No other report is waiting.
    bool is_last = true;
    /// True once the server can wait no longer.
    std::function<bool()> gives_up;
};

/// Makes one try to deliver a report. It may take its time.
using ReportSink = std::function<std::optional<DeliveryFailure>(const Delivery&)>;

/// Appends. It opens the file for each report, so that the file may be rotated. Creates it at once, and
/// throws InputError if it cannot.
ReportSink file_sink(const std::filesystem::path& path);

/// Posts to an http or https URL. It follows a 307 or 308 that stays on the same server.
ReportSink url_sink(const std::string& url);

}  // namespace rubble
