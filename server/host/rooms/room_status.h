#pragma once

#include <map>
#include <memory>
#include <string>
#include <vector>

#include "common/core/image.h"
#include "common/world/view.h"
#include "server/host/rooms/tick_schedule.h"
#include "server/room/room.h"

namespace rubble {

using PublishedValues = std::map<std::string, PublishedValue>;

struct Standing {
    std::string player;
    int team = 0;
    int score = 0;
    int deaths = 0;
    /// Only those that are sent to all.
    PublishedValues attributes;
};

/// What anyone may know of how a match stands.
struct Scoreboard {
    /// The highest score first.
    std::vector<Standing> standings;
    PublishedValues values;
};

Scoreboard scoreboard_of(const View& view);

/// A regular room is the operator's: of the command line, or of the admin API.
enum class RoomKind : std::uint8_t { regular, player_public, player_private };

/// A room as it was at most a quarter of a second before its last tick.
struct RoomStatus {
    std::string name;
    RoomKind kind = RoomKind::regular;
    std::string level;
    /// As the scenario gives them.
    std::string title;
    std::vector<std::string> team_names;
    std::vector<Color> team_colors;
    Tick tick = 0;
    RoundView round;
    int max_players = 0;
    int bots = 0;
    int rigid_bodies = 0;
    std::size_t blocks = 0;
    std::vector<MemberInfo> members;
    /// Never null. It is shared, since statuses are copied often.
    std::shared_ptr<const Scoreboard> scoreboard;
    RoomStats stats;
    TickStats ticks;
    /// The datagrams that the system would not take.
    std::uint64_t datagrams_unsent = 0;
};

}  // namespace rubble
