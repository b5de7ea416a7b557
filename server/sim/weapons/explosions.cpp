#include "server/sim/weapons/explosions.h"

#include <cmath>

#include "server/sim/stage.h"
#include "server/sim/weapons/blast.h"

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

void strike_characters(Stage& stage, const Explosion& explosion, const Weapon& weapon, const Blast& blast) {
    for (Character& character : stage.characters) {
        const Rect box = character_box(character.state.centre, stage.settings().character);
        const Blow blow = blow_on(box, character.name == explosion.struck_player, explosion, weapon, blast);
        knock(character, blow.push_px_per_s);
        hurt(stage, character, blow.hit_points, explosion.by);
    }
}

void strike_props(Stage& stage, const Explosion& explosion, const Weapon& weapon, const Blast& blast) {
    std::vector<std::pair<BodyId, int>> harm;
    for (const Prop& prop : stage.arena->props) {
        const Blow blow = blow_on(obstacle_of(stage, prop).bounds, prop.id == explosion.struck_body,
                                  explosion, weapon, blast);
        add_velocity(*prop.body, blow.push_px_per_s * (1 / std::sqrt(std::max(prop.body->GetMass(), 1.0F))));
        if (blow.hit_points > 0) harm.emplace_back(prop.id, blow.hit_points);
    }
    // Apart, because an enemy that dies leaves the list.
    for (const auto& [id, hit_points] : harm) hurt_prop(stage, id, hit_points, explosion.by);
}

void shatter_around(Stage& stage, Vec2 centre, int radius_px) {
    const Blast reach{centre, static_cast<float>(radius_px)};
    const Level& level = stage.level();
    for (const TileAddress address : stage.world.breakable_tiles_near(reach.bounds())) {
        const Pixel corner = level.cell_corner(level.layers[address.layer], address.cell);
        if (reach.strength_on(stage.world.tile_at(address)->shape.area().moved(corner)) > 0)
            break_tile(stage, address);
    }
}

}  // namespace

void explode(Stage& stage, const Explosion& explosion) {
    const Weapon& weapon = stage.settings().weapons[explosion.weapon];
    const Pixel centre = pixel_at(explosion.at);
    const int radius_px = std::max({weapon.blast_radius, weapon.carve_radius, weapon.shatter_radius});
    if (radius_px > 0)
        stage.report(
            {.type = EventType::explosion, .player = explosion.by, .at = centre, .amount = radius_px});

    const Blast blast{explosion.at, static_cast<float>(weapon.blast_radius),
                      static_cast<float>(weapon.knockback)};
    strike_characters(stage, explosion, weapon, blast);
    strike_props(stage, explosion, weapon, blast);
    if (weapon.blast_radius > 0) throw_debris(stage, blast);

    if (explosion.struck_tile) break_tile(stage, *explosion.struck_tile);
    if (weapon.shatter_radius > 0) shatter_around(stage, explosion.at, weapon.shatter_radius);
    if (weapon.carve_radius > 0) carve(stage, {centre, weapon.carve_radius});
    if (weapon.fill_radius > 0) fill(stage, {centre, weapon.fill_radius});

    if (weapon.fragments == 0) return;
    if (const auto fragment = find_weapon(stage.settings().weapons, weapon.fragment)) {
        const Vec2 away = explosion.surface_normal;
        launch_volley(stage, {*fragment, weapon.fragments, explosion.at, atan2_degrees(away.y, away.x)},
                      explosion.by);
    }
}

}  // namespace rubble
