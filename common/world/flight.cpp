#include "common/world/flight.h"

#include <algorithm>

#include "common/core/hash.h"

namespace rubble {

Random spread_random(std::uint32_t round, Slot slot, Tick tick) {
    return Random(Hasher().add(round, slot, tick).value());
}

Vec2 launch_velocity(const Weapon& weapon, double aim_deg, Random& random) {
    const double scatter = weapon.spread == 0 ? 0 : random.real(-weapon.spread, weapon.spread) / 2;
    const float speed = weapon.hitscan ? 1'000 : static_cast<float>(weapon.speed);
    return Rotation::of_degrees(aim_deg + scatter).apply({speed, 0});
}

Vec2 acceleration_of(const Weapon& weapon, const Settings& settings, int wind) {
    return {static_cast<float>(wind * weapon.wind),
            static_cast<float>(settings.physics.gravity * weapon.gravity)};
}

Vec2 velocity_after_tick(Vec2 velocity_px_per_s, Vec2 acceleration, const Medium& medium) {
    const Vec2 gain =
        Vec2{acceleration.x, acceleration.y * medium.gravity_scale} * static_cast<float>(tick_seconds);
    return (velocity_px_per_s + gain) * kept_speed(medium.drag);
}

bool is_spent(const Weapon& weapon, Vec2 velocity_px_per_s, Vec2 acceleration, const Medium& medium) {
    if (medium.drag <= 0 || weapon.fuse > 0) return false;
    const float least_px_per_s = std::min(60.0F, static_cast<float>(weapon.speed) / 10);
    const float terminal_px_per_s =
        length({acceleration.x, acceleration.y * medium.gravity_scale}) / medium.drag;
    return std::max(length(velocity_px_per_s), terminal_px_per_s) < least_px_per_s;
}

float share_short_of(float share, Vec2 way) {
    return std::max(0.0F, share - stand_off_px / std::max(length(way), stand_off_px));
}

Vec2 rebounded(Vec2 velocity_px_per_s, const Weapon& weapon, Vec2 normal) {
    const float into = std::min(dot(velocity_px_per_s, normal), 0.0F);
    return (velocity_px_per_s - normal * (2 * into)) * static_cast<float>(weapon.bounce);
}

Pixel carve_centre(Pixel character, Pixel target, const TerrainSettings& settings) {
    Vec2 way = to_vec(target - character);
    const auto reach = static_cast<float>(settings.click_reach);
    if (length(way) > reach) way = way * (reach / length(way));
    return character + rounded(way);
}

}  // namespace rubble
