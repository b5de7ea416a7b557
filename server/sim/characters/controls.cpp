#include "server/sim/characters/controls.h"

namespace rubble {
namespace {

void fire_weapon(const CharacterContext& context, const LaunchContext& launcher, Character& character) {
    const WeaponIndex held = character.weapon;
    const Weapon& weapon = context.settings.weapons[held];
    if (!character.may_select(context.settings.weapons, held) || context.tick < character.may_fire_at) return;
    if (context.judges.may_fire && !context.judges.may_fire(character.name, held)) return;
    if (!character.alive) return;
    character.may_fire_at = context.tick + ticks_in(weapon.reload);
    context.events.report({.type = EventType::fired,
                           .player = character.name,
                           .at = character.state.centre,
                           .text = weapon.name});
    // From the centre, and not from a muzzle that could be on the far side of a wall.
    launch_volley(launcher, {held, weapon.count, to_vec(character.state.centre), degrees_of(character.aim)},
                  character.name);
}

void click_carve(const CharacterContext& context, PendingChanges& pending, Character& character) {
    const TerrainSettings& terrain = context.settings.terrain;
    if (terrain.click_radius == 0 || context.tick < character.may_carve_at) return;
    Vec2 way = to_vec(character.input.target - character.state.centre);
    const auto reach = static_cast<float>(terrain.click_reach);
    if (length(way) > reach) way = way * (reach / length(way));
    const Pixel at = character.state.centre + rounded(way);
    if (context.judges.may_carve && !context.judges.may_carve(character.name, at)) return;
    character.may_carve_at = context.tick + ticks_in(terrain.click_reload);
    pending.emplace_back(CreditedCarve{{at, terrain.click_radius}, character.name});
}

}  // namespace

void use_controls(const CharacterContext& context, const LaunchContext& launcher, PendingChanges& pending) {
    const std::vector<Weapon>& weapons = context.settings.weapons;
    for (Character& character : context.characters) {
        const Input& input = character.input;
        if (!character.alive || character.state.frozen) continue;
        character.aim = input.aim;
        if (character.may_select(weapons, input.weapon)) character.weapon = input.weapon;
        if (context.round.over) continue;
        if (input.fire) fire_weapon(context, launcher, character);
        if (input.carve && character.alive) click_carve(context, pending, character);
    }
}

}  // namespace rubble
