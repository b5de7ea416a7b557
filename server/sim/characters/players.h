#pragma once

#include "server/sim/characters/characters.h"

// Who is in the match, and which character each controls.
namespace rubble {

/// With `match.spawn_players`, they get a character of their own.
void join(const CharacterContext& context, const Join& joining);
/// Their own character goes with them. Any other that they control stays, and stands still.
void leave(const CharacterContext& context, std::string_view name);
void set_input(const CharacterContext& context, std::string_view name, Input input);

/// With null, they control none. The character joins their team, and whoever controlled it is left with none.
void give_control(const CharacterContext& context, Player& player, Character* character);
/// Their own character and the one that they control go with them. Points stay with the old team.
void set_team(const CharacterContext& context, Player& player, std::uint8_t team);

/// For a new round: the characters that the rules made go, and everyone spawns with no points.
void reset_players(const CharacterContext& context);

/// An input that does nothing, but keeps a character's aim and weapon.
inline Input idle_input(const Character& character) {
    return {.aim = character.aim, .weapon = character.weapon};
}

/// A player's row in a view.
CharacterView view_of(const Player& player, std::span<const Character> characters);

}  // namespace rubble
