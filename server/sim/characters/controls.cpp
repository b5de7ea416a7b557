#include "server/sim/characters/controls.h"

#include "common/world/flight.h"

namespace rubble {
namespace {

void fire_weapon(const CharacterContext& context, const LaunchContext& launcher, Character& character) {
    const WeaponIndex held = character.weapon;
    const Weapon& weapon = context.settings.weapons[held];
    if (!character.may_select(context.settings.weapons, held) || context.tick < character.may_fire_at) return;
    if (context.vetoes.may_fire && !context.vetoes.may_fire(character, held)) return;
    if (!character.alive) return;
    character.may_fire_at = context.tick + ticks_in(weapon.reload);
    Event fired = character.event(EventType::fired);
    fired.text = weapon.name;
    context.events.report(std::move(fired), character.id);
    // From the centre, and not from a muzzle that could be on the far side of a wall.
    const bool is_foreseen = context.settings.network.predict_shots && character.is_controlled();
    Random spread = spread_random(context.round.number, character.slot, context.tick);
    Trigger trigger{.lag = character.allowed_lag(context.settings)};
    if (is_foreseen) trigger = {static_cast<std::uint8_t>(character.slot + 1), context.tick, trigger.lag};
    trigger.character = character.id;
    launch_volley(
        {launcher.settings, launcher.projectiles, launcher.ids, is_foreseen ? spread : launcher.random},
        {held, weapon.count, to_vec(character.state.centre), degrees_of(character.aim), trigger},
        character.name);
}

void click_carve(const CharacterContext& context, PendingChanges& pending, Character& character) {
    const TerrainSettings& terrain = context.settings.terrain;
    if (terrain.click_radius == 0 || context.tick < character.may_carve_at) return;
    const Pixel at = carve_centre(character.state.centre, character.input.target, terrain);
    if (context.vetoes.may_carve && !context.vetoes.may_carve(character, at)) return;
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
