#pragma once

#include <string>
#include <vector>

#include "server/host/rooms/room_status.h"

namespace rubble {

struct ServerStatus;

/// The metrics of one room, or the sum of several. Players' rooms are given only as a sum: a private one's
/// name is a secret, and labels that strangers choose would grow without end.
struct RoomFigures {
    /// In the order of the metrics' table. Empty until a room is added.
    std::vector<double> values;
    TickStats ticks;
    DropCounts drops;

    /// Of a room that has closed, only the counters count.
    void add(const RoomStatus& room, bool has_closed = false);
};

/// Prometheus's text format.
std::string metrics_text(const ServerStatus& status, const RoomFigures& player_rooms);

}  // namespace rubble
