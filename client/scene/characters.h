#pragma once

#include <optional>

#include "common/world/view.h"

// What follows from a character's view, for those who draw it.
namespace rubble {

/// With the player's own size and health.
CharacterSettings settings_of(const CharacterView& character, const Settings& settings);

bool is_on_ladder(const CharacterView& character, const Level& level);

/// Whether it has a rope, or is at a ladder or on top of one. If not, the key for up is free to jump.
bool can_climb(const CharacterView& character, const Settings& settings, const Level& level,
               std::span<const ZoneView> added_zones);

/// The point that it hangs from, if it has a rope.
std::optional<Vec2> rope_end_of(const CharacterView& character);

/// False if the rules have left it no weapon.
bool is_armed(const CharacterView& character, const Settings& settings);

}  // namespace rubble
