#pragma once

#include "common/world/settings.h"
#include "server/sim/debris/block_plan.h"
#include "server/sim/terrain/rescue.h"

namespace rubble {

/// Two blocks collide once either has landed on something. Until then they fly just as light blocks do; if
/// they met from the start, a tile's tightly packed blocks would cancel each other's sideways speed in one
/// tick.
struct RigidBlock {
    b2Body* body = nullptr;
    std::uint8_t part = 0;
    Footing footing;
};

RigidBlock make_rigid_block(b2World& physics, const BlockPlan& plan, const DebrisSettings& settings);

/// Makes a block that has touched something solid to those still flying.
void note_landing(const RigidBlock& block);

/// False if it is buried too deep to free.
bool free_if_buried(const RigidBlock& block, const World& world);

}  // namespace rubble
