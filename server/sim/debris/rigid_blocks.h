#pragma once

#include "common/world/settings.h"
#include "server/sim/debris/block_plan.h"
#include "server/sim/entities/bodies.h"
#include "server/sim/terrain/colliders.h"
#include "server/sim/terrain/rescue.h"

namespace rubble {

/// Two blocks collide once either has landed on something. Until then they fly just as light blocks do; if
/// they met from the start, a tile's tightly packed blocks would cancel each other's sideways speed in one
/// tick.
struct RigidBlock {
    EntityKey entity = EntityKey::none;
    b2Body* body = nullptr;
    std::uint8_t part = 0;
    Footing footing;
    int calm_ticks = 0;
};

RigidBlock make_rigid_block(Bodies& bodies, EntityKey entity, const BlockPlan& plan,
                            const DebrisSettings& settings);

/// Before Box2D's step.
void prepare_block(RigidBlock& block, Colliders& colliders);

/// After it: notes a landing, undoes a squeeze through the ground, and puts a calm block to sleep.
void sync_block(RigidBlock& block, const Mask& blocked);

/// False if it is buried too deep to free.
bool free_if_buried(const RigidBlock& block, const World& world);

}  // namespace rubble
