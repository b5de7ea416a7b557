#pragma once

#include "client/paint/pen.h"
#include "common/world/weapon.h"

// A weapon's look follows from what it does, so a scenario's own weapons need no art.
namespace rubble {

enum class WeaponLook : std::uint8_t { bullet, rocket, grenade, cluster, drill, builder };

WeaponLook look_of(const Weapon& weapon);

/// Each points along the pen's x axis. The origin is the grip, or the projectile's centre.
void draw_held_weapon(const Pen& pen, WeaponLook look);
void draw_projectile(const Pen& pen, WeaponLook look, double time_ticks);

}  // namespace rubble
