#pragma once

#include <algorithm>
#include <cstdint>
#include <span>
#include <vector>

#include "common/core/random.h"
#include "common/world/deposits.h"
#include "common/world/medium.h"
#include "common/world/view.h"
#include "server/pile/pile.h"
#include "server/sim/entities/bodies.h"
#include "server/sim/seesaws/seesaw.h"
#include "server/sim/terrain/distance_field.h"
#include "server/sim/weapons/blast.h"

// The blocks that tiles and small pieces break into. The pile moves them; this makes, ages and removes them.
namespace rubble {

/// A block that is about to be made.
struct BlockPlan {
    std::uint8_t part = 0;
    Vec2 centre;
    Vec2 size;
    Vec2 velocity_px_per_s;
    float spin_rad_per_s = 0;
    float bounce = 0;
    float angle_rad = 0;
};

struct PiledBlock {
    pile::BlockIndex slot = 0;
    std::uint8_t part = 0;
};

/// What a block of terrain becomes if it settles.
struct Crumb {
    std::uint8_t part = 0;
    /// The terrain that it stands for.
    std::uint8_t pixels = 0;
    Deposit deposit;
    /// The sum of those pixels' rows.
    std::int32_t depth = 0;
};

/// The blocks of one shattered tile.
struct Burst {
    std::uint32_t id = 0;
    std::uint16_t layer = 0;
    std::uint32_t tile_kind = 0;
    Tick born = 0;
    Tick gone_at = 0;
    std::vector<PiledBlock> blocks;
    /// By rising part, if it is of terrain and settles.
    std::vector<Crumb> crumbs;
    /// Its blocks are grains of a loose material.
    bool is_loose = false;

    const Crumb& crumb(std::uint8_t part) const {
        return *std::ranges::lower_bound(crumbs, part, {}, &Crumb::part);
    }
};

struct Debris {
    /// Oldest first.
    std::vector<Burst> bursts;
    pile::Pile pile;
};

struct DebrisContext {
    const Settings& settings;
    /// For each of the level's tile kinds.
    std::span<const DebrisSettings> debris_by_kind;
    const World& world;
    Tick tick;
    Debris& debris;
    Bodies& bodies;
    DistanceField& field;
    /// They are told which blocks lie on them.
    std::span<Seesaw> seesaws;
    Ids& ids;
    Random& random;
    std::int64_t& blocks_lost;
    Indexed<ActiveZone> zones;
};

/// The blocks of a tile whose cell has its top left at `corner`.
std::vector<BlockPlan> plan_blocks(const TileKind& tile, Pixel corner, const DebrisSettings& settings,
                                   Random& random);

/// Adds the blocks of a tile that has just broken, or of a square of terrain that has crumbled.
void add_burst(const DebrisContext& context, std::uint16_t layer, std::uint32_t tile_kind,
               std::span<const BlockPlan> plans, std::vector<Crumb> crumbs = {});
DebrisSettings settings_of(const DebrisContext& context, const Burst& burst);
void remove_blocks(Debris& debris, std::span<const pile::BlockIndex> slots);

void throw_debris(Debris& debris, const Blast& blast);

/// Moves the blocks. It comes just before Box2D's step, since their forces on bodies must last for all of it.
void step_debris(const DebrisContext& context);

void remove_expired_debris(Debris& debris, Tick tick);

/// After edits: wakes the blocks that they touched.
void wake_debris(Debris& debris, std::span<const Rect> edited);

/// Then frees buried blocks, and removes the oldest of too many.
void rescue_debris(const DebrisContext& context);

std::uint64_t hash_debris(const Debris& debris);
void snapshot_debris(const Debris& debris, std::vector<BurstView>& views);

}  // namespace rubble
