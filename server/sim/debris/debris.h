#pragma once

#include <vector>

#include "common/world/view.h"
#include "common/world/world.h"
#include "server/pile/pile.h"
#include "server/sim/debris/light_blocks.h"
#include "server/sim/debris/rigid_blocks.h"
#include "server/sim/seesaws/seesaw.h"
#include "server/sim/terrain/distance_field.h"

// A match's blocks are all in the pile, or else in two tiers. In those, blocks up to a budget are Box2D
// bodies. Past it they are light: far cheaper, but they pass through each other and through props.
namespace rubble {

struct PiledBlock {
    pile::Slot slot = 0;
    std::uint8_t part = 0;
};

/// One shattered tile. Its blocks are all in `piled`, all in `rigid`, or all among the light blocks.
struct Burst {
    EntityKey entity = EntityKey::none;
    std::uint32_t id = 0;
    std::uint16_t layer = 0;
    std::uint32_t tile_kind = 0;
    Tick born = 0;
    Tick gone_at = 0;
    std::vector<RigidBlock> rigid;
    std::size_t light_count = 0;
    std::vector<PiledBlock> piled;
};

struct Debris {
    /// Oldest first. The light blocks are in the same order.
    std::vector<Burst> bursts;
    LightBlocks light;
    std::size_t rigid_count = 0;
    pile::Pile pile;

    /// Those that are not Box2D bodies.
    std::size_t own_count() const { return light.size() + pile.blocks().count(); }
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

/// Adds the blocks of a tile that has just broken, or of a square of terrain that has crumbled.
void add_burst(const DebrisContext& context, std::uint16_t layer, std::uint32_t tile_kind,
               std::span<const BlockPlan> plans);
void throw_debris(const DebrisContext& context, const Blast& blast);

/// Just before Box2D's step: moves the pile, whose forces must last for that whole step.
void prepare_debris(const DebrisContext& context);
/// After it: moves the light blocks, and removes all that expired or left the world.
void step_debris(const DebrisContext& context);
/// After edits: wakes the blocks that they touched.
void wake_debris(Debris& debris, std::span<const Rect> edited);
/// Then frees buried blocks, and removes the oldest of too many.
void settle_debris(const DebrisContext& context);

std::uint64_t hash_debris(const Debris& debris);
void snapshot_debris(const Debris& debris, std::vector<BurstView>& views);

}  // namespace rubble
