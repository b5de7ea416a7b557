#include "server/sim/characters/equipment.h"

#include <utility>

namespace rubble {

void set_weapons(Character& character, const std::vector<Weapon>& weapons,
                 std::span<const WeaponIndex> allowed) {
    character.weapon_exceptions = {};
    for (std::size_t i = 0; i < weapons.size(); ++i) {
        const bool is_allowed = std::find(allowed.begin(), allowed.end(), i) != allowed.end();
        if (is_allowed != weapons[i].selectable) character.weapon_exceptions[i / 32] |= 1U << i % 32;
    }
    if (!allowed.empty() && !character.may_select(weapons, character.weapon)) character.weapon = allowed[0];
}

void hold_usable_weapon(Character& character, const std::vector<Weapon>& weapons) {
    for (std::size_t i = 0; i < weapons.size() && !character.may_select(weapons, character.weapon); ++i) {
        if (character.may_select(weapons, i)) character.weapon = static_cast<WeaponIndex>(i);
    }
}

bool hang_on_rope(const CharacterContext& context, Character& character, Pixel point) {
    MoveState& state = character.state;
    const Rope rope = rope_to(point, state, context.surroundings());
    if (!character.alive || state.mounted || rope.length == 0) return false;
    // A swing has no walking in it, so a running jump turns into its speed.
    if (state.rope.length == 0 && !state.grounded) {
        const int walk = character.move * build_of(context.settings, state.tuning).walk;
        state.velocity = limited_speed(state.velocity + Pixel{walk, 0});
    }
    state.rope = rope;
    return true;
}

bool let_go_of_rope(Character& character) {
    return std::exchange(character.state.rope, {}).length != 0;
}

}  // namespace rubble
