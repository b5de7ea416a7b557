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

/// A player's controls for one tick. fields/input_fields.h declares them. The simulation enforces ranges,
/// reach and rates of fire.
struct Input {
    /// -1, 0 or 1.
    std::int8_t move = 0;
    bool jump = false;
    bool fire = false;
    /// Carves `terrain.click_radius` at `target`, or as near to it as the player can reach.
    bool carve = false;
    Aim aim = 0;
    WeaponIndex weapon = 0;
    /// The pointer's place in the level.
    Pixel target;
    /// -1 up, 0, or 1 down, which also drops through a platform.
    std::int8_t climb = 0;
    /// How many ticks before this one the other players were drawn at, for `network.rewind`.
    std::uint8_t lag = 0;

    bool operator==(const Input&) const = default;
};

// A press must count even if it is over before a tick has seen it, on the client or on the server.

/// `now`, with only the buttons that were not down `before`.
constexpr Input new_presses(const Input& before, Input now) {
    now.jump = now.jump && !before.jump;
    now.fire = now.fire && !before.fire;
    now.carve = now.carve && !before.carve;
    return now;
}

/// The aim, weapon and target go with a shot or a carve.
constexpr void add_presses(const Input& presses, Input& input) {
    input.jump = input.jump || presses.jump;
    if (presses.fire && !input.fire) {
        input.fire = true;
        input.aim = presses.aim;
        input.weapon = presses.weapon;
        if (!input.carve) input.target = presses.target;
    }
    if (presses.carve && !input.carve) {
        input.carve = true;
        input.target = presses.target;
    }
}

}  // namespace rubble
