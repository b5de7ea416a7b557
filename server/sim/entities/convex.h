#pragma once

#include <span>

#include "common/core/geometry.h"

namespace rubble {

struct Penetration {
    /// Below 0 if they are apart.
    float depth_px = 0;
    /// The way in which the second gets clear soonest.
    Vec2 normal;
};

/// The deepest of any part of `second` in a part of `first` moved by `shift`. Parts are convex and clockwise.
Penetration penetration_of(std::span<const Polygon> first, std::span<const Polygon> second, Vec2 shift = {});

}  // namespace rubble
