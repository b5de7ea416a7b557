#pragma once

#include "common/core/geometry.h"
#include "common/world/pose.h"

namespace rubble {

/// All that a character's next move depends on. It is whole numbers, so a client can hold it exactly.
struct MoveState {
    Pixel centre;
    /// Subpixels travelled that do not yet make a pixel; each is within ±255.
    Pixel remainder;
    /// In subpixels a tick. x is what a blast left, and does not include walking.
    Pixel velocity;
    bool grounded = false;
    /// A frozen character ignores its controls, but still falls and rides.
    bool frozen = false;
    /// The body that it rides, or 0, and its centre in that body's frame, in subpixels.
    BodyId support = 0;
    Pixel anchor;

    bool operator==(const MoveState&) const = default;
};

}  // namespace rubble
