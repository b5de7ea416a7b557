#pragma once

#include <optional>

#include "common/world/mask.h"

namespace rubble {

struct GroundHit {
    /// How far along the line, from 0 to 1.
    float share = 0;
    Pixel pixel;
    /// Out of the pixel, through the side that the line came in by.
    Vec2 side;
};

/// It steps along one axis at a time, so it cannot slip between pixels that touch at a corner.
std::optional<GroundHit> first_solid_between(const Mask& blocked, Vec2 from, Vec2 to);

/// Away from the solid pixels around one, or `otherwise` where they cancel out or face away from it.
Vec2 ground_normal(const Mask& blocked, Pixel pixel, Vec2 heading, Vec2 otherwise);

}  // namespace rubble
