#pragma once

#include <optional>
#include <string>

#include "common/world/pose.h"
#include "common/world/world.h"

namespace rubble {

struct Stage;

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
    std::string struck_player;
    BodyId struck_body = 0;
    std::optional<TileAddress> struck_tile;
};

void explode(Stage& stage, const Explosion& explosion);

}  // namespace rubble
