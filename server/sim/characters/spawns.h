#pragma once

#include "server/sim/characters/characters.h"

namespace rubble {

/// The best of a team's spawns: one that is clear, has ground below and nobody near. Equally good ones take
/// turns. In a level without spawns, the place above its middle. If that is over nothing, the nearest ground.
Pixel choose_spawn(const CharacterContext& context, const Character& character);

}  // namespace rubble
