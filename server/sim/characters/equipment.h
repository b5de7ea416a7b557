#pragma once

#include <span>

#include "server/sim/characters/characters.h"

// What the rules can give a character.
namespace rubble {

/// The only weapons that it may hold and fire, selectable or not. With none, it cannot fire.
void set_weapons(Character& character, const std::vector<Weapon>& weapons,
                 std::span<const WeaponIndex> allowed);

/// If it may not select the weapon that it holds, it takes the first that it may.
void hold_usable_weapon(Character& character, const std::vector<Weapon>& weapons);

/// False, with no change, if it is dead or further than max_rope_px from the point. Dying or being placed
/// lets go.
bool hang_on_rope(const CharacterContext& context, Character& character, Pixel point);
/// It keeps its speed. False if it had no rope.
bool let_go_of_rope(Character& character);

}  // namespace rubble
