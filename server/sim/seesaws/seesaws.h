#pragma once

#include <span>
#include <vector>

#include "common/world/world.h"
#include "server/sim/characters/character.h"
#include "server/sim/entities/bodies.h"
#include "server/sim/seesaws/seesaw.h"

namespace rubble {

struct SeesawContext {
    const Settings& settings;
    const World& world;
    std::span<const Character> characters;
    Bodies& bodies;
};

std::vector<Seesaw> make_seesaws(const Level& level, const Settings& settings, Bodies& bodies);

/// Before Box2D's step: gives kinematic seesaws their speed, and rigid ones their damping.
void drive_seesaws(const SeesawContext& context, std::span<Seesaw> seesaws);
/// After it: reads the angles of rigid seesaws, and moves every seesaw's obstacle.
void sync_seesaws(const SeesawContext& context, std::span<Seesaw> seesaws);

}  // namespace rubble
