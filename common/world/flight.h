#pragma once

#include "common/core/random.h"
#include "common/world/medium.h"
#include "common/world/view.h"

// How shots leave and fly, and where a click digs: the same on the server and in a client's prediction.
namespace rubble {

/// A shot stops this far short of what it hits, so that its next move and its fragments start outside.
inline constexpr float stand_off_px = 0.05F;

/// The spread of what a player fires in the step to `tick`. It cannot use the match's seed, which is secret.
Random spread_random(std::uint32_t round, Slot slot, Tick tick);

/// Of one projectile of a volley. A weapon with no spread draws no number.
Vec2 launch_velocity(const Weapon& weapon, double aim_deg, Random& random);

Vec2 acceleration_of(const Weapon& weapon, const Settings& settings, int wind);
Vec2 velocity_after_tick(Vec2 velocity_px_per_s, Vec2 acceleration, const Medium& medium);

/// Whether drag has all but stopped a shot that nothing will set going again, and no fuse will set off.
bool is_spent(const Weapon& weapon, Vec2 velocity_px_per_s, Vec2 acceleration, const Medium& medium);

/// How much of `way` a shot goes that would hit something at `share` of it.
float share_short_of(float share, Vec2 way);
Vec2 rebounded(Vec2 velocity_px_per_s, const Weapon& weapon, Vec2 normal);

/// The target, or the nearest point to it that is within reach.
Pixel carve_centre(Pixel character, Pixel target, const TerrainSettings& settings);

}  // namespace rubble
