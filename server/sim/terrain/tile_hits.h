#pragma once

#include "common/world/weapon.h"
#include "server/sim/terrain/ground.h"
#include "server/sim/weapons/pending.h"

namespace rubble {

/// The tile that an explosion struck takes the weapon's hit points. Others within its shatter radius, in the
/// ground and in pieces, take fewer the further off they are, and none if they are wholly in `shadow`.
void hit_tiles(const GroundContext& context, const Weapon& weapon, const Explosion& explosion,
               const Mask& shadow);

}  // namespace rubble
