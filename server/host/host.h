#pragma once

#include <functional>
#include <memory>

#include "server/host/config/config.h"

namespace rubble {

struct HostHooks {
    /// With each room's last state, on the thread of run().
    std::function<void(const std::string& room, const Simulation&)> room_ended;
    /// With the length of each tick, on the thread that played it.
    std::function<void(Duration)> tick_ended;
    /// For a `tick_ended` that holds its thread on purpose, which would make the rooms seem slow.
    bool has_no_spare_threads = false;
};

/// A running server. Some threads read the port, a pool ticks the rooms, and the thread of run() does the
/// housekeeping: it retires finished rooms and decides when to stop.
class Host {
public:
    /// Binds the ports and then opens the rooms, so a port in use leaves no recording behind. Throws
    /// InputError.
    explicit Host(ServerConfig config, HostHooks hooks = {});
    ~Host();

    /// With the port that the system chose, if it was 0.
    Endpoint endpoint() const;

    /// SIGINT stops the server, and SIGTERM drains it first. Each further signal cuts the wait short. If the
    /// process has not ended 20 s after the drain, it is ended with status 1.
    void handle_signals();

    /// Serves until it is stopped or its last match ends. False if a room failed.
    bool run();

    /// Any thread may call it. The clients are told and the recordings finished before run() returns.
    void stop();

private:
    struct State;
    std::unique_ptr<State> state_;
};

}  // namespace rubble
