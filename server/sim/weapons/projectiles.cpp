#include "server/sim/weapons/projectiles.h"

#include <cmath>

#include "common/world/flight.h"
#include "common/world/ground_ray.h"
#include "common/world/limits.h"
#include "server/sim/weapons/ray.h"

namespace rubble {
namespace {

constexpr Tick longest_flight = ticks_in(60);
constexpr int flight_margin_px = 512;

/// Whether it is well clear of the level, and nothing will turn it round.
bool has_flown_off(const FlightContext& context, const Projectile& shot, Vec2 acceleration) {
    const Rect near = context.world.blocked().area().grown(flight_margin_px);
    const Pixel at = pixel_at(shot.position);
    const Vec2 velocity = shot.velocity_px_per_s;
    return !within_reach(at) || shot.age > longest_flight ||
           (at.x < near.x && velocity.x <= 0 && acceleration.x <= 0) ||
           (at.x > near.right() && velocity.x >= 0 && acceleration.x >= 0) ||
           (at.y < near.y && velocity.y <= 0 && acceleration.y <= 0) ||
           (at.y > near.bottom() && velocity.y >= 0 && acceleration.y >= 0);
}

std::optional<TileAddress> struck_tile_of(const FlightContext& context, const RayHit& hit) {
    const PieceTile* tile =
        context.bodies.obstacle(hit.body->id).piece->tile_at(context.world.level(), *hit.piece_pixel);
    return tile == nullptr ? std::nullopt : std::optional(tile->address);
}

/// Whether what was hit can be carved, in the ground or in a piece.
bool is_terrain(const FlightContext& context, const RayHit& hit) {
    if (hit.piece_pixel) return context.bodies.obstacle(hit.body->id).piece->terrain.at(*hit.piece_pixel);
    return hit.pixel && context.world.terrain().at(*hit.pixel);
}

void go_off(const FlightContext& context, const Projectile& shot, const std::optional<RayHit>& hit) {
    Explosion explosion{
        .weapon = shot.weapon, .at = shot.position, .by = shot.owner, .by_character = shot.trigger.character};
    const float speed = length(shot.velocity_px_per_s);
    if (speed > 0) explosion.heading = shot.velocity_px_per_s * (1 / speed);
    if (hit) {
        explosion.surface_normal = hit->normal;
        if (hit->body != nullptr) explosion.struck = hit->body->id;
        if (hit->pixel) explosion.struck_tile = breakable_tile_at(context.world, *hit->pixel);
        if (hit->piece_pixel) explosion.struck_tile = struck_tile_of(context, *hit);
    }
    explosion.own_weapon = shot.own_weapon;
    context.pending.emplace_back(std::move(explosion));
}

bool drills_on(const FlightContext& context, Projectile& shot, const Weapon& weapon, const RayHit& hit) {
    if (shot.drilled_px >= weapon.drill || !is_terrain(context, hit)) return false;
    context.pending.emplace_back(
        CreditedCarve{{hit.pixel.value_or(pixel_at(shot.position)), weapon.carve_radius}, shot.owner});
    shot.drilled_px += weapon.carve_radius + 1;
    return true;
}

bool is_bouncy(const Weapon& weapon, const RayHit& hit) {
    return weapon.bounce != 0 && (hit.body == nullptr || !hit.body->is_target);
}

bool bounces_off(Projectile& shot, const Weapon& weapon, const RayHit& hit) {
    if (!is_bouncy(weapon, hit)) return false;
    shot.velocity_px_per_s = rebounded(shot.velocity_px_per_s, weapon, hit.normal);
    // It starts inside only where something has risen into it or terrain was built on it. One that is just on
    // a wall's edge is not inside.
    const bool is_inside = hit.share == 0 && (!hit.pixel || hit.pixel == pixel_at(shot.position));
    if (is_inside) shot.position = shot.position + hit.normal;
    return true;
}

/// Where a moving body leaves a shot that it met on the way from `from` to `to`. None if that is squeezed.
std::optional<Vec2> place_after(const FlightContext& context, Vec2 from, Vec2 to, const RayHit& hit) {
    const Vec2 start = from + hit.carried;
    const Vec2 met = start + (to - start) * hit.share + hit.normal * stand_off_px;
    for (const Vec2 nudge : {Vec2{}, Vec2{0, -1}, Vec2{-1, 0}, Vec2{1, 0}, Vec2{0, 1}}) {
        if (!first_solid_between(context.world.blocked(), from, met + nudge) &&
            !is_in_a_body(context.bodies, met + nudge))
            return met + nudge;
    }
    return std::nullopt;
}

/// Takes a shot that has flown from `from` back to where a moving body met it. False if it goes off there, as
/// it does when it is squeezed.
bool bounces_off_moving_body(const FlightContext& context, Projectile& shot, Vec2 from, const RayHit& hit) {
    const Weapon& weapon = shot.weapon_in(context.settings);
    std::optional<Vec2> place = place_after(context, from, shot.position, hit);
    // One body must not push it through another.
    const std::optional<RayHit> second =
        place ? meet_moving_bodies(context.bodies, from, *place, hit.body) : std::nullopt;
    if (second) place = place_after(context, from, *place, *second);
    shot.position = place.value_or(from);
    if (!place || !is_bouncy(weapon, hit)) return false;
    const Vec2 surface = hit.carried * ticks_per_second;
    shot.velocity_px_per_s = shot.velocity_px_per_s - surface;
    shot.velocity_px_per_s = rebounded(shot.velocity_px_per_s, weapon, hit.normal);
    shot.velocity_px_per_s = shot.velocity_px_per_s + surface;
    return true;
}

/// Moves a shot along a line, to just short of the first thing on it.
std::optional<RayHit> advance(const FlightContext& context, Projectile& shot, Vec2 way, bool skips_moving,
                              int lag = 0) {
    const std::optional<RayHit> hit =
        cast_ray({context.world.blocked(), context.bodies, context.characters, skips_moving, lag},
                 shot.position, shot.position + way, shot.trigger.character);
    const float share = hit ? share_short_of(hit->share, way) : 1;
    shot.position = shot.position + way * share;
    return hit;
}

/// Takes a hitscan shot straight to the first thing in its way, or else to beyond the level.
void scan(const FlightContext& context, Projectile& shot) {
    const Rect near = context.world.blocked().area().grown(flight_margin_px);
    const Vec2 half = to_vec({near.width, near.height}) * 0.5F;
    const float range_px = length(to_vec({near.x, near.y}) + half - shot.position) + length(half);
    const Vec2 way = shot.velocity_px_per_s * (range_px / std::max(length(shot.velocity_px_per_s), 1e-6F));
    const Pixel start = pixel_at(shot.position);
    const std::optional<RayHit> hit = advance(context, shot, way, false, shot.trigger.lag);
    context.events.report({.type = EventType::beam,
                           .player = shot.owner,
                           .at = pixel_at(shot.position),
                           .text = context.settings.weapons[shot.weapon].name,
                           .at2 = start});
    if (hit) go_off(context, shot, hit);
}

/// One tick of a shot, which is a point. Its line is first cast against the ground and all that stands still,
/// and what is left of it then against the bodies that moved, as each of those sees it. The first hit bores
/// on, bounces or sets the shot off. Says whether it is still in flight.
bool fly(const FlightContext& context, Projectile& shot) {
    const Weapon& weapon = shot.weapon_in(context.settings);
    if (weapon.hitscan) {
        scan(context, shot);
        return false;
    }
    const Vec2 from = shot.position;
    const Medium medium = medium_along(context.zones, from, from + shot.velocity_px_per_s * step_seconds);
    const Vec2 acceleration = acceleration_of(weapon, context.settings, context.wind);
    shot.velocity_px_per_s = velocity_after_tick(shot.velocity_px_per_s, acceleration, medium);
    std::optional<RayHit> hit = advance(context, shot, shot.velocity_px_per_s * step_seconds, true);
    ++shot.age;

    const bool began_inside = hit && hit->body != nullptr && hit->share == 0;
    const std::optional<RayHit> met =
        began_inside
            ? hit
            : meet_moving_bodies(context.bodies, from, shot.position,
                                 context.bodies.find(mount_of(context.characters, shot.trigger.character)));
    if (met) hit = met;
    const bool stopped =
        met ? !bounces_off_moving_body(context, shot, from, *met)
            : hit && !drills_on(context, shot, weapon, *hit) && !bounces_off(shot, weapon, *hit);
    if (stopped || (weapon.fuse > 0 && shot.age >= ticks_in(weapon.fuse))) {
        go_off(context, shot, stopped ? hit : std::nullopt);
        return false;
    }
    return !has_flown_off(context, shot, acceleration) &&
           !is_spent(weapon, shot.velocity_px_per_s, acceleration, medium);
}

}  // namespace

void launch(const LaunchContext& context, const Shoot& shot, const std::string& owner) {
    const Vec2 velocity = shot.velocity_px_per_s;
    const bool in_range = within_reach(shot.from) && std::abs(velocity.x) <= max_speed_px_per_s &&
                          std::abs(velocity.y) <= max_speed_px_per_s &&
                          shot.weapon < context.settings.weapons.size();
    if (!in_range || context.projectiles.size() >= max_projectiles) return;
    context.projectiles.push_back({context.ids.create(), shot.weapon, owner, shot.from, velocity});
}

void launch_volley(const LaunchContext& context, const Volley& volley, const std::string& owner) {
    const Weapon& weapon = context.settings.weapons[volley.weapon];
    for (int i = 0; i < volley.count; ++i) {
        const std::size_t before = context.projectiles.size();
        launch(context, {volley.from, launch_velocity(weapon, volley.aim_deg, context.random), volley.weapon},
               owner);
        if (context.projectiles.size() > before) context.projectiles.back().trigger = volley.trigger;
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
    return {shot.id,
            shot.weapon,
            rounded(shot.position * subpixels_per_px),
            aim_of_degrees(atan2_degrees(velocity.y, velocity.x)),
            shot.trigger.shooter,
            shot.trigger.tick};
}

}  // namespace rubble
