#pragma once

#include <map>
#include <mutex>
#include <string>

#include "server/host/shared_state.h"
#include "server/host/work_queues.h"

namespace rubble {

/// Loads the levels that rooms' rules ask for, away from the ticks, and queues each in its room.
class NextLevels {
public:
    explicit NextLevels(SharedState& server) : server_(server) {}

    /// It never waits. Of a room's requests that have not begun to load, the last wins.
    void request(const std::string& room, const std::string& level);

private:
    void load_for(const std::string& room);

    SharedState& server_;
    std::mutex mutex_;
    /// By room.
    std::map<std::string, std::string> wanted_;
    ThrottledLog failures_{LogLevel::warning};
    WorkQueues work_;
};

}  // namespace rubble
