#pragma once

#include <map>
#include <memory>
#include <thread>

#include "server/host/shared_state.h"

namespace rubble {

/// For --watch: gives a room a new match when a file of its level has been saved, unless that has an error.
/// It polls, which also works for editors that replace a file, and for folders that a container mounts.
class LevelWatcher {
public:
    explicit LevelWatcher(SharedState& server) : server_(server) {}

    /// Calls look() several times a second, on a thread of its own.
    void start();

    /// It takes two looks to reload: one that finds a change, and one that finds that the writing has ended.
    void look();

private:
    struct Watched {
        std::weak_ptr<const Level> level;
        LevelSource source;
        FileStamps last_seen;
    };

    LevelSource source_for(const std::string& room, const std::weak_ptr<const Level>& level) const;
    void reload(HostedRoom& room, LevelSource& source);

    SharedState& server_;
    std::map<std::weak_ptr<HostedRoom>, Watched, std::owner_less<>> watched_;
    std::jthread thread_;
};

}  // namespace rubble
