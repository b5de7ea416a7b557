#pragma once

#include <optional>

#include "common/bot/situation.h"
#include "common/core/random.h"

namespace rubble {

struct Shot {
    WeaponIndex weapon = 0;
    double degrees = 0;
};

/// The launch velocities of one speed that reach `offset` under a constant acceleration: none if it is out of
/// range, else the flat one and then the lob, if there is one.
std::vector<Vec2> firing_solutions(Vec2 offset, double speed_px_per_s, Vec2 acceleration_px_per_s2);

/// Of those that the bot may use and that build nothing, the one with the smallest blast.
std::optional<WeaponIndex> safest_weapon(const Situation& situation);

/// Of those that the bot may use, one that adds terrain, or the one that carves with the smallest blast.
std::optional<WeaponIndex> building_weapon(const Situation& situation);
std::optional<WeaponIndex> digging_weapon(const Situation& situation);

/// Tries its weapons from a random one on, for a flight that ends near `target` and spares the shooter.
std::optional<Shot> choose_shot(const Situation& situation, Vec2 target, Random& random);

}  // namespace rubble
