#pragma once

#include <algorithm>
#include <map>
#include <mutex>
#include <string>
#include <utility>

#include <nlohmann/json.hpp>

#include "server/host/web/http_server.h"

namespace rubble {

/// What the cluster knows of a server.
struct GameServerRecord {
    /// Until then the sidecar turns every call away.
    bool sidecar_started = true;
    std::string state = "Scheduled";
    int allocations = 0;
    bool has_counter = true;
    std::int64_t count = 0;
    /// Agones's default.
    std::int64_t capacity = 1000;
    std::int64_t capacity_when_ready = 0;
    /// An allocation of this many seats comes in just before the next change to the count.
    int racing_seats = 0;
    /// By path.
    std::map<std::string, int> calls;
    int refusals = 0;

    void allocate(int seats) {
        state = "Allocated";
        ++allocations;
        count = std::min(count + seats, capacity);
    }
};

/// Stands in for Agones's sidecar, with the checks of its REST gateway and of its counters.
class StandInSidecar {
public:
    explicit StandInSidecar(GameServerRecord record = {}) : record_(std::move(record)) {}

    std::string variable() const { return "AGONES_SDK_HTTP_PORT=" + std::to_string(http_.address().port); }

    GameServerRecord record() const {
        const std::lock_guard lock(mutex_);
        return record_;
    }

    void change(const std::function<void(GameServerRecord&)>& edit) {
        const std::lock_guard lock(mutex_);
        edit(record_);
    }

private:
    HttpResponse refuse(int status, const std::string& why) {
        ++record_.refusals;
        return {status, nlohmann::json{{"code", 2}, {"message", why}}.dump()};
    }

    HttpResponse answer(const HttpRequest& request) {
        ++record_.calls[request.path];
        if (!record_.sidecar_started) return {503};
        const std::string call = request.method + " " + request.path;
        const nlohmann::json body = nlohmann::json::parse(request.body, nullptr, false);
        if (request.method != "GET" && !body.is_object()) return refuse(400, "the body is no object");
        if (call == "GET /gameserver") return game_server();
        if (request.path == "/v1beta1/counters/players") {
            if (!record_.has_counter) return refuse(500, "counter not found: players");
            if (request.method == "GET") return counter();
            return request.method == "PATCH" ? update_counter(body) : refuse(501, "no such method");
        }
        if (call == "POST /ready") {
            // Even an allocated server goes back to the pool.
            record_.state = "Ready";
            record_.capacity_when_ready = record_.capacity;
        } else if (call == "POST /shutdown") {
            record_.state = "Shutdown";
        } else if (call != "POST /health") {
            return refuse(404, "no such call");
        }
        return {200, "{}"};
    }

    HttpResponse game_server() const {
        nlohmann::json answer;
        answer["status"]["state"] = record_.state;
        if (record_.allocations > 0)
            answer["object_meta"]["annotations"]["agones.dev/last-allocated"] =
                std::to_string(record_.allocations);
        return {200, answer.dump()};
    }

    HttpResponse counter() const {
        return {200, nlohmann::json{{"name", "players"},
                                    {"count", std::to_string(record_.count)},
                                    {"capacity", std::to_string(record_.capacity)}}
                         .dump()};
    }

    HttpResponse update_counter(const nlohmann::json& body) {
        if (body.size() != 1 || !body.front().is_string()) return refuse(500, "give one and only one field");
        const std::string field = body.begin().key();
        const std::int64_t value = std::stoll(body.front().get<std::string>());
        if (field == "capacity" && value >= 0) {
            record_.capacity = value;
            record_.count = std::min(record_.count, value);
            return counter();
        }
        if (field != "count" && (field != "countDiff" || value == 0)) return refuse(500, "malformed request");
        if (record_.racing_seats > 0) record_.allocate(std::exchange(record_.racing_seats, 0));
        const std::int64_t count = field == "count" ? value : record_.count + value;
        if (count < 0 || count > record_.capacity) return refuse(500, "out of range");
        record_.count = count;
        return counter();
    }

    mutable std::mutex mutex_;
    GameServerRecord record_;
    HttpServer http_{{"127.0.0.1", 0},
                     [this](const HttpRequest& request, const HttpServer::Respond& respond) {
                         const std::lock_guard lock(mutex_);
                         respond(answer(request));
                     }};
};

}  // namespace rubble
