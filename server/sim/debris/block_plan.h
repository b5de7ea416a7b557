#pragma once

#include <cstdint>

#include "common/core/trig.h"
#include "common/world/view.h"

namespace rubble {

/// What both tiers of debris are made of.
inline constexpr float block_friction = 0.6F;
inline constexpr float block_restitution = 0.25F;

/// A new block, of either tier.
struct BlockPlan {
    std::uint8_t part = 0;
    Vec2 centre;
    Vec2 size;
    Vec2 velocity_px_per_s;
    float spin_rad_per_s = 0;
};

/// The nearest of the block_angle_steps in a turn.
inline std::uint16_t angle_step_of(float radians) {
    const double steps = radians * (block_angle_steps / (2 * pi));
    return static_cast<std::int64_t>(steps + (steps < 0 ? -0.5 : 0.5)) & (block_angle_steps - 1);
}

}  // namespace rubble
