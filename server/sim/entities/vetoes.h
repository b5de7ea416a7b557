#pragma once

#include <functional>
#include <optional>
#include <string>

#include "common/world/pose.h"
#include "common/world/view.h"
#include "common/world/weapon.h"

namespace rubble {

/// Harm that is about to be done to a character, or else to an enemy.
struct ComingHit {
    std::string player;
    EntityId prop = 0;
    std::string by;
    /// None for harm that no weapon does.
    std::optional<WeaponIndex> weapon;
    Pixel at;
    int hit_points = 0;
    EntityId character = 0;
};

/// What the rules are asked first. Any of them may be empty. A veto may change anything, but moves no
/// character in memory, so whoever asks holds no other pointer into the match.
struct Vetoes {
    std::function<bool(const CharacterView& shooter, WeaponIndex weapon)> may_fire;
    /// `at` is the centre of the carve, within the player's reach.
    std::function<bool(const CharacterView& digger, Pixel at)> may_carve;
    /// The hit points to take, or none to forbid the hit and its knockback.
    std::function<std::optional<int>(const ComingHit& hit)> filter_hit;
};

}  // namespace rubble
