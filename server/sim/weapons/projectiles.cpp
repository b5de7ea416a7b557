#include "server/sim/weapons/projectiles.h"

#include <cmath>

#include "common/world/limits.h"
#include "server/sim/stage.h"
#include "server/sim/weapons/ray.h"

namespace rubble {
namespace {

constexpr Tick longest_flight = ticks_in(60);
/// It stops this far short of what it hits, so that its next move and its fragments start outside.
constexpr float stand_off_px = 0.05F;

Vec2 acceleration_of(const Stage& stage, const Weapon& weapon) {
    return {static_cast<float>(stage.round.wind * weapon.wind),
            static_cast<float>(stage.settings().physics.gravity * weapon.gravity)};
}

/// Whether it is well clear of the level, and nothing will turn it round.
bool has_flown_off(const Stage& stage, const Projectile& shot, Vec2 acceleration) {
    constexpr int margin_px = 512;
    const Rect near = stage.world.blocked().area().grown(margin_px);
    const Pixel at = pixel_at(shot.position);
    const Vec2 velocity = shot.velocity_px_per_s;
    return !within_reach(at) || shot.age > longest_flight ||
           (at.x < near.x && velocity.x <= 0 && acceleration.x <= 0) ||
           (at.x > near.right() && velocity.x >= 0 && acceleration.x >= 0) ||
           (at.y < near.y && velocity.y <= 0 && acceleration.y <= 0) ||
           (at.y > near.bottom() && velocity.y >= 0 && acceleration.y >= 0);
}

void go_off(Stage& stage, const Projectile& shot, const std::optional<RayHit>& hit) {
    Explosion explosion{.weapon = shot.weapon, .at = shot.position, .by = shot.owner};
    const float speed = length(shot.velocity_px_per_s);
    if (speed > 0) explosion.heading = shot.velocity_px_per_s * (1 / speed);
    if (hit) {
        explosion.surface_normal = hit->normal;
        explosion.struck_body = hit->body;
        if (hit->character != nullptr) explosion.struck_player = hit->character->name;
        if (hit->pixel) explosion.struck_tile = breakable_tile_at(stage.world, *hit->pixel);
    }
    stage.arena->pending.emplace_back(std::move(explosion));
}

bool drills_on(Stage& stage, Projectile& shot, const Weapon& weapon, const RayHit& hit) {
    if (!hit.pixel || shot.drilled_px >= weapon.drill || !stage.world.terrain().at(*hit.pixel)) return false;
    stage.arena->pending.emplace_back(Carve{*hit.pixel, weapon.carve_radius});
    shot.drilled_px += weapon.carve_radius + 1;
    return true;
}

bool bounces_off(Stage& stage, Projectile& shot, const Weapon& weapon, const RayHit& hit) {
    const Prop* prop = find_prop(stage, hit.body);
    const bool is_a_target = hit.character != nullptr || (prop != nullptr && prop->kind == PropClass::enemy);
    if (weapon.bounce == 0 || is_a_target) return false;
    const float into = std::min(dot(shot.velocity_px_per_s, hit.normal), 0.0F);
    shot.velocity_px_per_s =
        (shot.velocity_px_per_s - hit.normal * (2 * into)) * static_cast<float>(weapon.bounce);
    // It starts inside only where a seesaw has risen into it or terrain was built on it.
    if (hit.share == 0) shot.position = shot.position + hit.normal;
    return true;
}

/// Says whether it is still in flight.
bool fly(Stage& stage, Projectile& shot) {
    const Weapon& weapon = stage.settings().weapons[shot.weapon];
    const Vec2 acceleration = acceleration_of(stage, weapon);
    shot.velocity_px_per_s = shot.velocity_px_per_s + acceleration * step_seconds;
    const Vec2 way = shot.velocity_px_per_s * step_seconds;
    const std::optional<RayHit> hit = cast_ray(stage, shot.position, shot.position + way, shot.owner);
    const float share =
        hit ? std::max(0.0F, hit->share - stand_off_px / std::max(length(way), stand_off_px)) : 1;
    shot.position = shot.position + way * share;
    ++shot.age;

    const bool stopped =
        hit && !drills_on(stage, shot, weapon, *hit) && !bounces_off(stage, shot, weapon, *hit);
    if (stopped || (weapon.fuse > 0 && shot.age >= ticks_in(weapon.fuse))) {
        go_off(stage, shot, stopped ? hit : std::nullopt);
        return false;
    }
    return !has_flown_off(stage, shot, acceleration);
}

}  // namespace

void launch(Stage& stage, const Shoot& shot, const std::string& owner) {
    const Vec2 velocity = shot.velocity_px_per_s;
    const bool in_range = within_reach(shot.from) && std::abs(velocity.x) <= max_speed_px_per_s &&
                          std::abs(velocity.y) <= max_speed_px_per_s &&
                          shot.weapon < stage.settings().weapons.size();
    if (!in_range || stage.arena->projectiles.size() >= max_projectiles) return;
    stage.arena->projectiles.push_back({stage.next_projectile_id++, shot.weapon, owner, shot.from, velocity});
}

void launch_volley(Stage& stage, const Volley& volley, const std::string& owner) {
    const Weapon& weapon = stage.settings().weapons[volley.weapon];
    for (int i = 0; i < volley.count; ++i) {
        const double scatter = weapon.spread == 0 ? 0 : stage.random.real(-weapon.spread, weapon.spread) / 2;
        const Vec2 velocity =
            Rotation::of_degrees(volley.aim_deg + scatter).apply({static_cast<float>(weapon.speed), 0});
        launch(stage, {volley.from, velocity, volley.weapon}, owner);
    }
}

void step_projectiles(Stage& stage) {
    std::vector<Projectile>& shots = stage.arena->projectiles;
    for (Projectile& shot : shots) {
        if (!fly(stage, shot)) shot.id = 0;
    }
    std::erase_if(shots, [](const Projectile& shot) { return shot.id == 0; });
}

std::uint64_t hash_projectiles(const Stage& stage) {
    Hasher hasher;
    for (const Projectile& shot : stage.arena->projectiles) {
        hasher.add(shot.id, shot.weapon, shot.position, shot.velocity_px_per_s, shot.age, shot.drilled_px);
    }
    return hasher.value();
}

void show_projectiles(const Stage& stage, std::vector<ProjectileView>& views) {
    views.clear();
    for (const Projectile& shot : stage.arena->projectiles) {
        const Vec2 velocity = shot.velocity_px_per_s;
        views.push_back({shot.id, shot.weapon, rounded(shot.position * subpixels_per_px),
                         aim_of_degrees(atan2_degrees(velocity.y, velocity.x))});
    }
}

}  // namespace rubble
