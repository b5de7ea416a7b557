#pragma once

#include "server/sim/characters/characters.h"
#include "server/sim/weapons/projectiles.h"

namespace rubble {

/// Aims, fires and carves as each living character's input says, within its reach and rates.
void use_controls(const CharacterContext& context, const LaunchContext& launcher, PendingChanges& pending);

}  // namespace rubble
