#pragma once

#include <optional>
#include <string>
#include <variant>

#include "common/core/time.h"
#include "common/world/input.h"

// All that can happen to a match from outside. Players are named by their names, which are unique in a match.
// A command that cannot apply (an unknown player, a name in use, a value past limits.h) does nothing.
namespace rubble {

struct Join {
    std::string player;
    /// The centre; without it, a free spawn.
    std::optional<Pixel> at;
    /// 0 picks the smallest team, if the match has teams.
    int team = 0;
    /// Who this is, across visits and restarts. It is no secret. Empty for a scenario's own player.
    std::string account;
    /// The simulation plays for them.
    bool is_bot = false;

    bool operator==(const Join&) const = default;
};

struct Leave {
    std::string player;
    bool operator==(const Leave&) const = default;
};

/// The input holds until the next.
struct SetInput {
    std::string player;
    Input input;
    bool operator==(const SetInput&) const = default;
};

/// A circular bite out of the terrain.
struct Carve {
    Pixel centre;
    int radius_px = 0;
    bool operator==(const Carve&) const = default;
};

/// A disc of new terrain.
struct Fill {
    Pixel centre;
    int radius_px = 0;
    bool operator==(const Fill&) const = default;
};

/// Breaks the breakable tiles of every layer in a block of columns and rows.
struct Shatter {
    Rect cells;
    bool operator==(const Shatter&) const = default;
};

/// A projectile that belongs to nobody.
struct Shoot {
    Vec2 from;
    Vec2 velocity_px_per_s;
    WeaponIndex weapon = 0;
    bool operator==(const Shoot&) const = default;
};

/// Restores the level and starts the next round, with the same players.
struct Restart {
    bool operator==(const Restart&) const = default;
};

/// What a player says to the rules. The name and the arguments have passed the checks in arguments.h.
struct PlayerCommand {
    std::string player;
    std::string name;
    std::string args = "{}";
    bool operator==(const PlayerCommand&) const = default;
};

/// The same, from a game's backend.
struct Signal {
    std::string name;
    std::string args = "{}";
    bool operator==(const Signal&) const = default;
};

/// Recordings hold a command's place here: add to the end only.
using Command =
    std::variant<Join, Leave, SetInput, Carve, Fill, Shatter, Shoot, Restart, PlayerCommand, Signal>;

/// Applied as the step from `tick` to `tick + 1` begins.
struct TimedCommand {
    Tick tick = 0;
    Command command;
    bool operator==(const TimedCommand&) const = default;
};

}  // namespace rubble
