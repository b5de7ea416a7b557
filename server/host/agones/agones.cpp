#include "server/host/agones/agones.h"

#include <fmt/core.h>
#include <httplib.h>

namespace rubble {

namespace {
constexpr Duration agones_interval = std::chrono::milliseconds(500);
constexpr int agones_shutdown_attempts = 3;
}  // namespace

AgonesReporter::AgonesReporter(std::uint16_t sidecar_port, const SharedState& server)
    : sidecar_port_(sidecar_port), server_(server), thread_([this] { run(); }) {}

AgonesReporter::~AgonesReporter() {
    {
        const std::lock_guard lock(mutex_);
        stopping_ = true;
    }
    stop_signal_.notify_one();
    thread_.join();
}

void AgonesReporter::run() {
    for (bool stopping = false; !stopping;) {
        report();
        std::unique_lock lock(mutex_);
        stopping = stop_signal_.wait_for(lock, agones_interval, [this] { return stopping_; });
    }
    for (int attempt = 1; !call("POST", "/shutdown") && attempt < agones_shutdown_attempts; ++attempt) {
        std::this_thread::sleep_for(agones_interval);
    }
}

void AgonesReporter::report() {
    // The sidecar may start after us, so whatever fails is tried again at the next report.
    if (!server_.healthy() || !call("POST", "/health")) return;
    if (!told_ready_ && server_.phase == ServerPhase::ready && call("POST", "/ready")) {
        told_ready_ = true;
        log_line(LogLevel::info, "told Agones that the server is ready");
    }
    const int players = server_.players();
    if (told_players_ != players &&
        call("PATCH", "/v1beta1/counters/players", fmt::format(R"({{"count":"{}"}})", players))) {
        told_players_ = players;
    }
}

bool AgonesReporter::call(const std::string& method, const std::string& path, const std::string& body) {
    httplib::Client sidecar("localhost", sidecar_port_);
    sidecar.set_connection_timeout(1);
    sidecar.set_read_timeout(2);
    const httplib::Result result = method == "PATCH" ? sidecar.Patch(path, body, "application/json")
                                                     : sidecar.Post(path, body, "application/json");
    if (result && result->status / 100 == 2) return true;
    const std::string problem =
        result ? fmt::format("{} {:.200}", result->status, result->body) : "no answer";
    warnings_.write(std::chrono::steady_clock::now(),
                    fmt::format("Agones, port {}: {} {}: {}", sidecar_port_, method, path, problem));
    return false;
}

}  // namespace rubble
