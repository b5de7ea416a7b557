#include "server/sim/characters/controls.h"

#include "server/sim/stage.h"

namespace rubble {
namespace {

void fire_weapon(Stage& stage, Character& character) {
    const Weapon& weapon = stage.settings().weapons[character.weapon];
    if (!weapon.selectable || stage.tick < character.may_fire_at) return;
    character.may_fire_at = stage.tick + ticks_in(weapon.reload);
    stage.report({.type = EventType::fired,
                  .player = character.name,
                  .at = character.state.centre,
                  .text = weapon.name});
    // From the centre, and not from a muzzle that could be on the far side of a wall.
    launch_volley(stage,
                  {character.weapon, weapon.count, to_vec(character.state.centre), degrees_of(character.aim)},
                  character.name);
}

void click_carve(Stage& stage, Character& character) {
    const TerrainSettings& terrain = stage.settings().terrain;
    if (terrain.click_radius == 0 || stage.tick < character.may_carve_at) return;
    character.may_carve_at = stage.tick + ticks_in(terrain.click_reload);
    Vec2 way = to_vec(character.input.target - character.state.centre);
    const auto reach = static_cast<float>(terrain.click_reach);
    if (length(way) > reach) way = way * (reach / length(way));
    stage.arena->pending.emplace_back(Carve{character.state.centre + rounded(way), terrain.click_radius});
}

}  // namespace

void use_controls(Stage& stage) {
    const std::vector<Weapon>& weapons = stage.settings().weapons;
    for (Character& character : stage.characters) {
        const Input& input = character.input;
        if (!character.alive || character.state.frozen) continue;
        character.aim = input.aim;
        if (input.weapon < weapons.size() && weapons[input.weapon].selectable)
            character.weapon = input.weapon;
        if (stage.round.over) continue;
        if (input.fire) fire_weapon(stage, character);
        if (input.carve) click_carve(stage, character);
    }
}

}  // namespace rubble
