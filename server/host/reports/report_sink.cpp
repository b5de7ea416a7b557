#include "server/host/reports/report_sink.h"

#include "common/core/error.h"
#include "common/core/text.h"
#include "server/host/disk_file.h"
#include "server/host/web/http_client.h"

namespace rubble {

namespace {
constexpr Duration backend_timeout = std::chrono::seconds(10);
}  // namespace

ReportSink file_sink(const std::filesystem::path& path) {
    append_to_file(path, "", false);
    return [path](const Delivery& delivery) -> std::optional<DeliveryFailure> {
        try {
            append_to_file(path, delivery.line, delivery.is_last);
        } catch (const InputError& error) {
            return DeliveryFailure{error.what()};
        }
        return std::nullopt;
    };
}

ReportSink url_sink(const std::string& url) {
    return [url](const Delivery& delivery) -> std::optional<DeliveryFailure> {
        const HttpResponse response =
            call_url(url, {"POST", "", delivery.line}, backend_timeout, delivery.gives_up);
        const int status = response.status;
        if (status / 100 == 2) return std::nullopt;
        if (status == 0) return DeliveryFailure{response.body};
        const bool may_pass = status >= 500 || status == 408 || status == 429;
        return DeliveryFailure{
            std::string(trimmed(fmt::format("HTTP {} {}", status, cut_to(response.body, 200)))), !may_pass};
    };
}

}  // namespace rubble
