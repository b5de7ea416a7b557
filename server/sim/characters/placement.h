#pragma once

#include <optional>

#include "server/sim/characters/characters.h"

// Where a character goes when it spawns, is moved, is buried or changes its size.
namespace rubble {

/// The best of a team's spawns: one that is clear, has ground below and nobody near. Equally good ones take
/// turns. In a level without spawns, the place above its middle. If that is over nothing, the nearest ground.
Pixel choose_spawn(const CharacterContext& context, const Character& character);

/// Where a character that is inside something gets out to, or nothing if it is sealed in.
std::optional<Pixel> find_way_out(const CharacterContext& context, Pixel centre, const Tuning& tuning);

/// The same for a character that is put there, and so may go through anything if it must.
Pixel find_place_near(const CharacterContext& context, Pixel centre, const Tuning& tuning);

/// A box grown to a size no smaller than its own, on whichever sides have room. The bottom stays where it is
/// if it can. Nothing if the size does not fit there.
std::optional<Rect> grown_box(Rect box, Pixel size, const Surroundings& surroundings);

}  // namespace rubble
