#pragma once

#include <vector>

#include "common/world/view.h"
#include "common/world/world.h"
#include "server/sim/debris/light_blocks.h"
#include "server/sim/debris/rigid_blocks.h"
#include "server/sim/seesaws/seesaw.h"
#include "server/sim/terrain/distance_field.h"

// Debris has two tiers. Up to a budget, a tile's blocks are Box2D bodies, which pile up. Past it they are
// light: far cheaper, but they pass through each other and through props.
namespace rubble {

/// One shattered tile. Its blocks are all in `rigid`, or all among the light blocks.
struct Burst {
    EntityId entity = EntityId::none;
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

struct DebrisContext {
    const Settings& settings;
    /// For each of the level's tile kinds.
    std::span<const DebrisSettings> debris_by_kind;
    const World& world;
    Tick tick;
    Debris& debris;
    Bodies& bodies;
    Colliders& colliders;
    DistanceField& field;
    /// They are told which blocks lie on them.
    std::span<Seesaw> seesaws;
    Ids& ids;
    Random& random;
    std::int64_t& blocks_lost;
};

/// Turns a tile that has just broken into blocks.
void make_burst(const DebrisContext& context, TileAddress address);
void throw_debris(const DebrisContext& context, const Blast& blast);

/// Before Box2D's step.
void prepare_rigid_blocks(const DebrisContext& context);
/// After it: moves the light blocks, and removes all that expired or left the world.
void step_debris(const DebrisContext& context);
/// After edits: wakes the blocks that they touched.
void wake_debris(Debris& debris, std::span<const Rect> edited);
/// Then frees buried blocks, and removes the oldest of too many.
void settle_debris(const DebrisContext& context);

std::uint64_t hash_debris(const Debris& debris);
void snapshot_debris(const Debris& debris, std::vector<BurstView>& views);

}  // namespace rubble
