#pragma once

#include <condition_variable>
#include <mutex>
#include <thread>

#include "server/host/shared_state.h"

namespace rubble {

/// Keeps the Agones sidecar informed through its REST interface, on a thread of its own: ready, health while
/// the rooms tick, the counter "players", and shutdown when it is destroyed.
class AgonesReporter {
public:
    AgonesReporter(std::uint16_t sidecar_port, const SharedState& server);
    ~AgonesReporter();

private:
    void run();
    void report();
    bool call(const std::string& method, const std::string& path, const std::string& body = "{}");

    std::uint16_t sidecar_port_;
    const SharedState& server_;
    bool told_ready_ = false;
    std::optional<int> told_players_;
    ThrottledLog warnings_{LogLevel::warning, 1.0 / 60, 1};

    std::mutex mutex_;
    std::condition_variable stop_signal_;
    bool stopping_ = false;
    std::thread thread_;
};

}  // namespace rubble
