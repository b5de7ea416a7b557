#pragma once

#include "common/core/geometry.h"
#include "server/sim/terrain/distance_field.h"

namespace rubble {

/// One light block, while it is near something.
struct LooseBox {
    Vec2 centre;
    float angle = 0;
    Vec2 velocity;
    float spin = 0;
    Vec2 half;
    float bounce = 0;
};

/// Bounces, slides or rests a box on a surface that moves at `surface_velocity`, for the rest of a tick. It
/// returns the gap that there was between the two.
float resolve_contact(LooseBox& box, const Face& surface, Vec2 surface_velocity);

}  // namespace rubble
