#include "server/host/agones/agones.h"

#include <algorithm>
#include <charconv>

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include "server/host/web/http_client.h"

namespace rubble {

namespace {

constexpr Duration agones_interval = std::chrono::milliseconds(500);
constexpr Duration agones_timeout = std::chrono::seconds(1);
constexpr int agones_shutdown_attempts = 3;
constexpr const char* players_counter = "/v1beta1/counters/players";

/// Empty if there is no text at that JSON pointer.
std::string agones_text(const nlohmann::json& answer, const char* pointer) {
    const nlohmann::json::json_pointer place(pointer);
    return answer.contains(place) && answer[place].is_string() ? answer[place].get<std::string>() : "";
}

/// Protobuf's JSON has 64-bit numbers as text, and may leave out a zero.
std::int64_t agones_number(const nlohmann::json& answer, const char* pointer) {
    const std::string text = agones_text(answer, pointer);
    std::int64_t number = 0;
    std::from_chars(text.data(), text.data() + text.size(), number);
    // Far above any real count, and safe to add up.
    return std::clamp<std::int64_t>(number, 0, INT32_MAX);
}

}  // namespace

AgonesReporter::AgonesReporter(std::uint16_t sidecar_port, const SharedState& server)
    : sidecar_port_(sidecar_port),
      server_(server),
      seats_(server.config.allocation_timeout.value_or(default_allocation_timeout)),
      thread_([this] { run(); }) {}

AgonesReporter::~AgonesReporter() {
    {
        const std::lock_guard lock(mutex_);
        stopping_ = true;
    }
    stop_signal_.notify_one();
    thread_.join();
}

std::optional<Instant> AgonesReporter::allocated_at() const {
    const std::lock_guard lock(mutex_);
    return allocated_at_;
}

void AgonesReporter::run() {
    for (bool stopping = false; !stopping;) {
        report();
        std::unique_lock lock(mutex_);
        stopping = stop_signal_.wait_for(lock, agones_interval, [this] { return stopping_; });
    }
    for (int attempt = 1; call("POST", "/shutdown", "{}").is_null() && attempt < agones_shutdown_attempts;
         ++attempt) {
        std::this_thread::sleep_for(agones_interval);
    }
}

void AgonesReporter::report() {
    // The sidecar may start after us, so whatever fails is tried again at the next report.
    if (server_.stall() || call("POST", "/health", "{}").is_null()) return;
    // Before ready, so that no allocation sees the Fleet's capacity or loses one that it has set.
    report_capacity();
    if (!told_ready_ && server_.phase == ServerPhase::ready && !call("POST", "/ready", "{}").is_null()) {
        told_ready_ = true;
        log_line(LogLevel::info, "told Agones that the server is ready");
    }
    watch_allocation();
    report_players();
}

void AgonesReporter::report_capacity() {
    int capacity = 0;
    for (const RoomStatus& room : server_.status(server_.rooms.all()).rooms) capacity += room.max_players;
    if (told_capacity_ != capacity &&
        !call("PATCH", players_counter, fmt::format(R"({{"capacity":"{}"}})", capacity)).is_null()) {
        told_capacity_ = capacity;
    }
}

void AgonesReporter::report_players() {
    // Counted first, so that the allocation of everyone who is here is in the answer below.
    const int players = server_.players();
    const nlohmann::json counter = call("GET", players_counter);
    if (counter.is_null()) {
        keeps_seats_ = false;
        return;
    }
    const std::int64_t change =
        seats_.correction(agones_number(counter, "/count"), agones_number(counter, "/capacity"), players,
                          std::chrono::steady_clock::now());
    keeps_seats_ = seats_.kept_seats() > 0;
    // A difference, since a count would undo an allocation that has come in between.
    if (change != 0 &&
        !call("PATCH", players_counter, fmt::format(R"({{"countDiff":"{}"}})", change)).is_null())
        seats_.confirm(change);
}

void AgonesReporter::watch_allocation() {
    const nlohmann::json game_server = call("GET", "/gameserver");
    if (agones_text(game_server, "/status/state") != "Allocated") return;
    // A server that is allocated again keeps its state, and only this changes.
    const std::string stamp = agones_text(game_server, "/object_meta/annotations/agones.dev~1last-allocated");
    if (allocation_stamp_ == stamp) return;
    allocation_stamp_ = stamp;
    {
        const std::lock_guard lock(mutex_);
        allocated_at_ = std::chrono::steady_clock::now();
    }
    log_line(LogLevel::info, "Agones has allocated the server");
}

nlohmann::json AgonesReporter::call(const std::string& method, const std::string& path,
                                    const std::string& body) {
    const HttpResponse response =
        call_http({"localhost", sidecar_port_}, {method, path, body}, agones_timeout);
    if (response.status / 100 == 2) {
        nlohmann::json answer = nlohmann::json::parse(response.body, nullptr, false);
        return answer.is_object() ? std::move(answer) : nlohmann::json::object();
    }
    warnings_.write(
        std::chrono::steady_clock::now(),
        fmt::format("Agones, port {}: {} {}: {} {:.200}", sidecar_port_, method, path,
                    response.status == 0 ? "no answer:" : std::to_string(response.status), response.body));
    return nullptr;
}

}  // namespace rubble
