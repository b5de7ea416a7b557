#include "server/sim/weapons/projectiles.h"

#include <cmath>

#include "common/world/limits.h"
#include "server/sim/weapons/ray.h"

namespace rubble {
namespace {

constexpr Tick longest_flight = ticks_in(60);
/// It stops this far short of what it hits, so that its next move and its fragments start outside.
constexpr float stand_off_px = 0.05F;

Vec2 acceleration_of(const FlightContext& context, const Weapon& weapon) {
    return {static_cast<float>(context.wind * weapon.wind),
            static_cast<float>(context.settings.physics.gravity * weapon.gravity)};
}

/// Whether it is well clear of the level, and nothing will turn it round.
bool has_flown_off(const FlightContext& context, const Projectile& shot, Vec2 acceleration) {
    constexpr int margin_px = 512;
    const Rect near = context.world.blocked().area().grown(margin_px);
    const Pixel at = pixel_at(shot.position);
    const Vec2 velocity = shot.velocity_px_per_s;
    return !within_reach(at) || shot.age > longest_flight ||
           (at.x < near.x && velocity.x <= 0 && acceleration.x <= 0) ||
           (at.x > near.right() && velocity.x >= 0 && acceleration.x >= 0) ||
           (at.y < near.y && velocity.y <= 0 && acceleration.y <= 0) ||
           (at.y > near.bottom() && velocity.y >= 0 && acceleration.y >= 0);
}

void go_off(const FlightContext& context, const Projectile& shot, const std::optional<RayHit>& hit) {
    Explosion explosion{.weapon = shot.weapon, .at = shot.position, .by = shot.owner};
    const float speed = length(shot.velocity_px_per_s);
    if (speed > 0) explosion.heading = shot.velocity_px_per_s * (1 / speed);
    if (hit) {
        explosion.surface_normal = hit->normal;
        if (hit->body != nullptr) explosion.struck = hit->body->entity;
        if (hit->pixel) explosion.struck_tile = breakable_tile_at(context.world, *hit->pixel);
    }
    context.pending.emplace_back(std::move(explosion));
}

bool drills_on(const FlightContext& context, Projectile& shot, const Weapon& weapon, const RayHit& hit) {
    if (!hit.pixel || shot.drilled_px >= weapon.drill || !context.world.terrain().at(*hit.pixel))
        return false;
    context.pending.emplace_back(Carve{*hit.pixel, weapon.carve_radius});
    shot.drilled_px += weapon.carve_radius + 1;
    return true;
}

bool bounces_off(Projectile& shot, const Weapon& weapon, const RayHit& hit) {
    if (weapon.bounce == 0 || (hit.body != nullptr && hit.body->is_target)) return false;
    const float into = std::min(dot(shot.velocity_px_per_s, hit.normal), 0.0F);
    shot.velocity_px_per_s =
        (shot.velocity_px_per_s - hit.normal * (2 * into)) * static_cast<float>(weapon.bounce);
    // It starts inside only where a seesaw has risen into it or terrain was built on it.
    if (hit.share == 0) shot.position = shot.position + hit.normal;
    return true;
}

/// Says whether it is still in flight.
bool fly(const FlightContext& context, Projectile& shot) {
    const Weapon& weapon = context.settings.weapons[shot.weapon];
    const Vec2 acceleration = acceleration_of(context, weapon);
    shot.velocity_px_per_s = shot.velocity_px_per_s + acceleration * step_seconds;
    const Vec2 way = shot.velocity_px_per_s * step_seconds;
    const std::optional<RayHit> hit = cast_ray({context.world.blocked(), context.bodies, context.characters},
                                               shot.position, shot.position + way, shot.owner);
    const float share =
        hit ? std::max(0.0F, hit->share - stand_off_px / std::max(length(way), stand_off_px)) : 1;
    shot.position = shot.position + way * share;
    ++shot.age;

    const bool stopped = hit && !drills_on(context, shot, weapon, *hit) && !bounces_off(shot, weapon, *hit);
    if (stopped || (weapon.fuse > 0 && shot.age >= ticks_in(weapon.fuse))) {
        go_off(context, shot, stopped ? hit : std::nullopt);
        return false;
    }
    return !has_flown_off(context, shot, acceleration);
}

}  // namespace

void launch(const LaunchContext& context, const Shoot& shot, const std::string& owner) {
    const Vec2 velocity = shot.velocity_px_per_s;
    const bool in_range = within_reach(shot.from) && std::abs(velocity.x) <= max_speed_px_per_s &&
                          std::abs(velocity.y) <= max_speed_px_per_s &&
                          shot.weapon < context.settings.weapons.size();
    if (!in_range || context.projectiles.size() >= max_projectiles) return;
    context.projectiles.push_back(
        {context.ids.create(), context.ids.next_projectile++, shot.weapon, owner, shot.from, velocity});
}

void launch_volley(const LaunchContext& context, const Volley& volley, const std::string& owner) {
    const Weapon& weapon = context.settings.weapons[volley.weapon];
    for (int i = 0; i < volley.count; ++i) {
        const double scatter =
            weapon.spread == 0 ? 0 : context.random.real(-weapon.spread, weapon.spread) / 2;
        const Vec2 velocity =
            Rotation::of_degrees(volley.aim_deg + scatter).apply({static_cast<float>(weapon.speed), 0});
        launch(context, {volley.from, velocity, volley.weapon}, owner);
    }
}

void step_projectiles(const FlightContext& context, std::vector<Projectile>& shots) {
    for (Projectile& shot : shots) {
        if (!fly(context, shot)) shot.id = 0;
    }
    std::erase_if(shots, [](const Projectile& shot) { return shot.id == 0; });
}

ProjectileView view_of(const Projectile& shot) {
    const Vec2 velocity = shot.velocity_px_per_s;
    return {shot.id, shot.weapon, rounded(shot.position * subpixels_per_px),
            aim_of_degrees(atan2_degrees(velocity.y, velocity.x))};
}

}  // namespace rubble
