#include "server/sim/weapons/explosions.h"

#include <cmath>

#include "common/world/disc.h"
#include "server/sim/terrain/shelter.h"
#include "server/sim/terrain/tile_hits.h"
#include "server/sim/weapons/blast.h"
#include "server/sim/weapons/ray.h"

namespace rubble {
namespace {

/// What an explosion does to one character or prop.
struct Blow {
    int hit_points = 0;
    Vec2 push_px_per_s;
};

Blow blow_on(Rect box, bool direct, const Explosion& explosion, const Weapon& weapon, const Blast& blast) {
    const float strength = direct ? 1 : blast.strength_on(box);
    const Vec2 middle = to_vec({box.x, box.y}) + to_vec({box.width, box.height}) * 0.5F;
    const bool is_a_bullet = blast.radius_px == 0;
    return {round_to_int(static_cast<double>(weapon.hit_points) * strength),
            is_a_bullet ? explosion.heading * (blast.knockback_px_per_s * strength)
                        : blast.push(middle, strength)};
}

/// Whether ground lies between a blast and each of the middle and the corners of a body.
bool is_sheltered(const ExplosionContext& context, Vec2 centre, const Body& body) {
    std::vector<Vec2> points{body.centre};
    for (const Polygon& part : context.bodies.parts(body))
        points.insert(points.end(), part.begin(), part.end());
    return std::all_of(points.begin(), points.end(), [&](Vec2 point) {
        // A corner may touch the ground, and a blast may be just inside it.
        const Vec2 to = point + (body.centre - point) * (1 / std::max(length(body.centre - point), 1.0F));
        const Mask& blocked = context.characters.world.blocked();
        const float skipped = blocked.at(pixel_at(centre)) ? 2 / std::max(length(to - centre), 2.0F) : 0;
        return has_ground_between(blocked, context.bodies, centre + (to - centre) * skipped, to, body.id);
    });
}

/// Where unbreakable ground shields terrain and tiles from a blast.
Mask blast_shadow(const ExplosionContext& context, const Explosion& explosion, const Weapon& weapon) {
    const World& world = context.characters.world;
    const int reach_px =
        std::max(furthest_reach_px(world.level(), weapon.carve_radius), weapon.shatter_radius);
    if (!context.settings.match.shelter || reach_px == 0) return {};
    // A shot goes off where it strikes, which may be just inside the wall.
    Pixel from = pixel_at(explosion.at);
    for (int out = 1; out <= 2 && world.solid().at(from); ++out)
        from = pixel_at(explosion.at + explosion.surface_normal * static_cast<float>(out));
    Mask shadow = shadow_of(world.solid(), from, disc_bounds(from, reach_px + 3));
    // Terrain that lies within a solid goes unseen, and is no reason for a longer edit.
    shadow.erase(world.solid());
    return shadow;
}

/// A copy, since whatever dies leaves the table.
std::vector<Body> bodies_reached(const ExplosionContext& context, BodyKinds kinds, const Explosion& explosion,
                                 const Blast& blast) {
    Rect reach = blast.bounds();
    if (const Body* struck = context.bodies.find(explosion.struck)) reach = enclosing(reach, struck->bounds);
    std::vector<Body> reached;
    context.bodies.query(reach, kinds, [&](const Body& body) {
        const bool may_shelter = context.settings.match.shelter && body.id != explosion.struck &&
                                 blast.strength_on(body.bounds) > 0;
        if (!may_shelter || !is_sheltered(context, blast.centre, body)) reached.push_back(body);
    });
    return reached;
}

void strike_characters(const ExplosionContext& context, const Explosion& explosion, const Weapon& weapon,
                       const Blast& blast) {
    for (const Body& body : bodies_reached(context, {BodyKind::character}, explosion, blast)) {
        Character& character = *find_component(context.characters.characters, body.id);
        const Blow blow = blow_on(body.bounds, body.id == explosion.struck, explosion, weapon, blast);
        if (hurt(context.characters, character, blow.hit_points, explosion.by, explosion.weapon,
                 explosion.by_character))
            knock(character, blow.push_px_per_s);
    }
}

void strike_props(const ExplosionContext& context, const Explosion& explosion, const Weapon& weapon,
                  const Blast& blast) {
    std::vector<std::pair<EntityId, int>> harm;
    for (const Body& body : bodies_reached(context, loose_kinds, explosion, blast)) {
        // The rules may remove any body while they judge a hit.
        if (context.bodies.find(body.id) == nullptr) continue;
        const Blow blow = blow_on(context.bodies.obstacle(body.id).bounds, body.id == explosion.struck,
                                  explosion, weapon, blast);
        const std::optional<int> hit_points =
            filter_prop_hit(context.props, body.id, blow.hit_points, explosion.by, explosion.weapon);
        if (!hit_points || context.bodies.find(body.id) == nullptr) continue;
        // A large crate flies further than its mass warrants, for the fun of it. A tower must not.
        const float mass = std::max(body.rigid->GetMass(), 1.0F);
        add_velocity(*body.rigid,
                     blow.push_px_per_s * (1 / (body.kind == BodyKind::piece ? mass : std::sqrt(mass))));
        if (*hit_points > 0) harm.emplace_back(body.id, *hit_points);
    }
    for (const auto& [id, hit_points] : harm) wound_prop(context.props, id, hit_points, explosion.by);
}

}  // namespace

void explode(const ExplosionContext& context, const Explosion& explosion) {
    const Weapon& weapon =
        explosion.own_weapon ? *explosion.own_weapon : context.settings.weapons[explosion.weapon];
    const Pixel centre = pixel_at(explosion.at);
    const int radius_px = std::max({weapon.blast_radius, weapon.carve_radius, weapon.shatter_radius});
    if (radius_px > 0)
        context.events.report(
            {.type = EventType::explosion, .player = explosion.by, .at = centre, .amount = radius_px}, 0,
            {.weapon = weapon.name});

    const Blast blast{explosion.at, static_cast<float>(weapon.blast_radius),
                      static_cast<float>(weapon.knockback)};
    strike_characters(context, explosion, weapon, blast);
    strike_props(context, explosion, weapon, blast);
    if (weapon.blast_radius > 0) context.on_blast(blast);

    const Mask shadow = blast_shadow(context, explosion, weapon);
    hit_tiles(context.ground, weapon, explosion, shadow);
    if (weapon.carve_radius > 0)
        carve_in_sight(context.ground, {centre, weapon.carve_radius}, explosion.by, shadow);
    if (weapon.fill_radius > 0) fill(context.ground, {centre, weapon.fill_radius}, explosion.by);

    if (weapon.fragments == 0) return;
    if (const auto fragment = find_weapon(context.settings.weapons, weapon.fragment)) {
        const Vec2 away = explosion.surface_normal;
        launch_volley(context.launcher,
                      {*fragment,
                       weapon.fragments,
                       explosion.at,
                       atan2_degrees(away.y, away.x),
                       {.character = explosion.by_character}},
                      explosion.by);
    }
}

}  // namespace rubble
