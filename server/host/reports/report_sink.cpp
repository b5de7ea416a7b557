#include "server/host/reports/report_sink.h"

#include "common/core/error.h"
#include "common/core/text.h"
#include "server/host/disk_file.h"
#include "server/host/web/http_client.h"
#include "server/host/web/url.h"

namespace rubble {

namespace {
constexpr Duration backend_timeout = std::chrono::seconds(10);
constexpr int max_report_redirects = 5;

/// Only 307 and 308 are followed. The other redirects ask for a GET, whose 200 would not mean that the report
/// has arrived.
HttpResponse post_report(std::string url, const Delivery& delivery) {
    for (int redirects = 0;; ++redirects) {
        HttpResponse response =
            call_url(url, {"POST", "", delivery.line}, backend_timeout, delivery.gives_up);
        if ((response.status != 307 && response.status != 308) || redirects == max_report_redirects)
            return response;
        std::optional<std::string> next = same_server_redirect(url, response.location);
        if (!next) return response;
        url = std::move(*next);
    }
}

/// A redirect's target may repeat the secrets of the URL that was asked, so those parts are left out.
std::string describe_response(const HttpResponse& response) {
    if (response.status == 0) return response.body;
    if (response.location.empty())
        return std::string(trimmed(fmt::format("HTTP {} {}", response.status, cut_to(response.body, 200))));
    try {
        return fmt::format("HTTP {} with Location {}", response.status,
                           cut_to(public_url(response.location), 500));
    } catch (const InputError& error) {
        return fmt::format("HTTP {} with a bad Location: {}", response.status, error.what());
    }
}

DeliveryFailure::Kind failure_kind(int status) {
    if (status == 0 || status == 408 || status == 429 || (status >= 502 && status <= 504))
        return DeliveryFailure::Kind::unavailable;
    return status >= 500 ? DeliveryFailure::Kind::failed : DeliveryFailure::Kind::refused;
}
}  // namespace

ReportSink file_sink(const std::filesystem::path& path) {
    append_to_file(path, "", false);
    return [path](const Delivery& delivery) -> std::optional<DeliveryFailure> {
        try {
            append_to_file(path, delivery.line, delivery.is_last);
        } catch (const InputError& error) {
            return DeliveryFailure{error.what(), DeliveryFailure::Kind::unavailable};
        }
        return std::nullopt;
    };
}

ReportSink url_sink(const std::string& url) {
    return [url](const Delivery& delivery) -> std::optional<DeliveryFailure> {
        const HttpResponse response = post_report(url, delivery);
        if (response.status / 100 == 2) return std::nullopt;
        return DeliveryFailure{describe_response(response), failure_kind(response.status),
                               response.retry_after};
    };
}

}  // namespace rubble
