#pragma once

#include <cstdint>

#include "common/core/random.h"
#include "common/core/trig.h"
#include "common/world/view.h"

namespace rubble {

/// In both tiers.
inline constexpr float block_friction = 0.6F;

/// A slower rebound would rise less than a pixel. Nobody would see it, and snapshots would pay for it.
inline constexpr float least_rebound_px_per_s = 40;

/// A block that is buried deeper than this is removed.
inline constexpr int deepest_rescue_px = 64;

/// A new block, for either solver.
struct BlockPlan {
    std::uint8_t part = 0;
    Vec2 centre;
    Vec2 size;
    Vec2 velocity_px_per_s;
    float spin_rad_per_s = 0;
    float bounce = 0;
    float angle_rad = 0;
};

/// The blocks of a tile whose cell has its top left at `corner`.
std::vector<BlockPlan> plan_blocks(const TileKind& tile, Pixel corner, const DebrisSettings& settings,
                                   Random& random);

/// The nearest of the block_angle_steps in a turn.
inline std::uint16_t angle_step_of(float radians) {
    const double steps = radians * (block_angle_steps / (2 * pi));
    return static_cast<std::int64_t>(steps + (steps < 0 ? -0.5 : 0.5)) & (block_angle_steps - 1);
}

}  // namespace rubble
