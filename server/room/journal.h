#pragma once

#include "common/net/connection.h"
#include "server/room/room.h"

namespace rubble {

/// What a room has to tell its host.
struct Journal {
    /// Of the connections and recordings that are over.
    RoomStats stats;
    std::vector<Notice> notices;
    /// Those of the last step, which have no id yet.
    std::vector<RulesReport> reports;
    std::vector<ConnectionId> finished_connections;

    /// The text is made printable.
    void note(std::string_view text, bool warning = false);
    void add(Notice notice);
};

void add_traffic(const ConnectionStats& connection, RoomStats& stats);

}  // namespace rubble
