#pragma once

#include <functional>

#include "server/sim/characters/characters.h"
#include "server/sim/props/props.h"
#include "server/sim/terrain/ground.h"
#include "server/sim/weapons/blast.h"
#include "server/sim/weapons/projectiles.h"

namespace rubble {

struct ExplosionContext {
    const Settings& settings;
    const Bodies& bodies;
    EventLog& events;
    CharacterContext characters;
    PropContext props;
    GroundContext ground;
    LaunchContext launcher;
    /// Throws what the table of bodies does not place.
    std::function<void(const Blast&)> on_blast;
};

void explode(const ExplosionContext& context, const Explosion& explosion);

}  // namespace rubble
