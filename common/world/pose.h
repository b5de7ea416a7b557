#pragma once

#include <cstdint>

#include "common/core/trig.h"

namespace rubble {

/// Seesaws are 1, 2, ... in the level's order; props follow, and an id is never used again. 0 is no body.
using EntityId = std::uint32_t;

inline constexpr int subpixels_per_px = 256;
inline constexpr int angle_steps_per_degree = 65536;

/// Where a seesaw or a prop is, as both the server and its clients see it.
struct Pose {
    /// In subpixels.
    std::int32_t x = 0;
    std::int32_t y = 0;
    /// In angle steps, within half a turn of 0.
    std::int32_t angle = 0;

    bool operator==(const Pose&) const = default;

    static Pose of(Vec2 position, double degrees) {
        return {round_to_int(double{position.x} * subpixels_per_px),
                round_to_int(double{position.y} * subpixels_per_px),
                round_to_int(wrap_degrees(degrees) * angle_steps_per_degree)};
    }
    Vec2 position() const { return to_vec({x, y}) * (1.0F / subpixels_per_px); }
    double degrees() const { return static_cast<double>(angle) / angle_steps_per_degree; }
    Frame frame() const { return {position(), Rotation::of_degrees(degrees())}; }
};

}  // namespace rubble
