#pragma once

#include <vector>

#include "common/world/view.h"
#include "common/world/world.h"
#include "server/sim/debris/light_blocks.h"
#include "server/sim/debris/rigid_blocks.h"

// Debris has two tiers. Up to a budget, a tile's blocks are Box2D bodies, which pile up. Past it they are
// light: far cheaper, but they pass through each other and through props.
namespace rubble {

struct Stage;

/// One shattered tile. Its blocks are all in `rigid`, or all among the light blocks.
struct Burst {
    std::uint32_t id = 0;
    std::uint16_t layer = 0;
    std::uint32_t tile_kind = 0;
    Tick born = 0;
    Tick gone_at = 0;
    std::vector<RigidBlock> rigid;
    std::size_t light_count = 0;
};

struct Debris {
    /// Oldest first. The light blocks are in the same order.
    std::vector<Burst> bursts;
    LightBlocks light;
    std::size_t rigid_count = 0;
};

/// Turns a tile that has just broken into blocks.
void make_burst(Stage& stage, TileAddress address);
void throw_debris(Stage& stage, const Blast& blast);

/// Before Box2D's step.
void prepare_rigid_blocks(Stage& stage);
/// After it: moves the light blocks, and removes all that expired or left the world.
void step_debris(Stage& stage);
/// After edits: frees buried blocks, and removes the oldest of too many.
void settle_debris(Stage& stage);

std::uint64_t hash_debris(const Stage& stage);
void show_debris(const Stage& stage, std::vector<BurstView>& views);

}  // namespace rubble
