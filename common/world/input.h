#pragma once

#include <cstdint>

#include "common/core/geometry.h"
#include "common/core/trig.h"
#include "common/world/weapon.h"

namespace rubble {

/// A direction in 65,536ths of a turn: 0 is right and 16,384 is down.
using Aim = std::uint16_t;

inline Aim aim_of_degrees(double degrees) {
    return static_cast<Aim>(round_to_int(wrap_degrees(degrees) * 65536 / 360));
}

/// In [-180, 180).
constexpr double degrees_of(Aim aim) {
    return static_cast<std::int16_t>(aim) * (360.0 / 65536);
}

/// A player's controls for one tick. The simulation enforces ranges, reach and rates of fire.
struct Input {
    /// -1, 0 or 1.
    std::int8_t move = 0;
    bool jump = false;
    bool fire = false;
    /// Carves `terrain.click_radius` at `target`, or as near to it as the player can reach.
    bool carve = false;
    Aim aim = 0;
    WeaponIndex weapon = 0;
    Pixel target;
    /// -1 up, 0, or 1 down, which also drops through a platform.
    std::int8_t climb = 0;
    /// How many ticks before this one the other players were drawn at, for `network.rewind`.
    std::uint8_t lag = 0;

    bool operator==(const Input&) const = default;
};

}  // namespace rubble
