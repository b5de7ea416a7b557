#pragma once

#include <memory>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "common/world/command.h"
#include "common/world/world.h"
#include "server/sim/entities/entity.h"

namespace rubble {

/// A weapon going off. A plain bullet's has no radius, and does no more than its direct hit.
struct Explosion {
    WeaponIndex weapon = 0;
    Vec2 at;
    /// A player's name, or empty.
    std::string by;
    Vec2 heading;
    /// Fragments fan out around this.
    Vec2 surface_normal{0, -1};

    /// What it hit directly, if anything. That takes the weapon's full hit points, and nothing from the
    /// blast.
    EntityId struck = 0;
    /// In the piece that it struck, or else in the ground.
    std::optional<TileAddress> struck_tile;
    /// The character that fired it, or 0.
    EntityId by_character = 0;
    /// As in the projectile. Its explosion is never left pending at the end of a tick.
    std::shared_ptr<const Weapon> own_weapon;
};

/// A carve with the player who is credited with what it brings down.
struct CreditedCarve {
    Carve disc;
    std::string by;
};

/// What will change the ground once everything has moved, in the order that it was asked for.
using PendingChanges = std::vector<std::variant<Carve, CreditedCarve, Fill, Shatter, Explosion>>;

}  // namespace rubble
