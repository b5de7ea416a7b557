#pragma once

#include <algorithm>

#include "common/world/level.h"

namespace rubble {

/// From its origin to its furthest corner.
inline float radius_of(const BodyShape& shape) {
    float radius = 1;
    for (const Polygon& part : shape.parts) {
        for (const Vec2 corner : part) radius = std::max(radius, length(corner));
    }
    return radius;
}

}  // namespace rubble
