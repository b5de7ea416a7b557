#pragma once

#include "common/core/geometry.h"
#include "common/world/pose.h"

namespace rubble {

/// No character moves faster along either axis, in subpixels a tick.
inline constexpr int max_speed_subpixels = 40 * subpixels_per_px;

constexpr Pixel limited_speed(Pixel velocity) {
    return {std::clamp(velocity.x, -max_speed_subpixels, max_speed_subpixels),
            std::clamp(velocity.y, -max_speed_subpixels, max_speed_subpixels)};
}

/// How one character differs from the match's settings, in the units of a Build.
struct Tuning {
    int width = 0;
    int height = 0;
    int max_step = 0;
    int walk = 0;
    int jump = 0;
    int gravity = 0;

    bool operator==(const Tuning&) const = default;
};

inline constexpr int max_rope_px = 4'096;
/// In subpixels from a body's origin, along either axis.
inline constexpr int max_rope_anchor = max_rope_px * subpixels_per_px - 1;

/// What a character hangs from.
struct Rope {
    Pixel point;
    /// In subpixels, or 0 if there is no rope.
    int length = 0;
    /// It is tied to the ground at `point`, and goes with it.
    bool holds_ground = false;
    /// Or the body that it is tied to, and the point in that body's frame, in subpixels.
    EntityId body = 0;
    Pixel anchor;

    bool operator==(const Rope&) const = default;
};

/// All that a character's next move depends on. It is whole numbers, so a client can hold it exactly.
struct MoveState {
    Pixel centre;
    /// Subpixels travelled that do not yet make a pixel; each is within ±255.
    Pixel remainder;
    /// In subpixels a tick. x is what a blast or a swing left, and does not include walking.
    Pixel velocity;
    bool grounded = false;
    /// A frozen character ignores its controls, but still falls and rides.
    bool frozen = false;
    /// The body that it rides, or 0, and its centre in that body's frame, in subpixels.
    EntityId support = 0;
    Pixel anchor;
    Rope rope;
    Tuning tuning;
    /// It is seated at `anchor` on its support, and goes wherever that does, whatever is in the way.
    bool mounted = false;

    bool operator==(const MoveState&) const = default;
};

}  // namespace rubble
