#pragma once

#include <span>

#include "common/core/geometry.h"
#include "common/world/settings.h"

namespace rubble {

struct Load {
    /// From the pivot to the load's centre, in the seesaw's frame.
    Vec2 arm;
    float weight = 1;
};

struct Swing {
    double angle_deg = 0;
    double speed_deg_per_s = 0;
};

/// One tick of a kinematic seesaw. It is a rule and not a force, so that a designer can tune it and nothing
/// can knock it loose.
Swing next_swing(Swing swing, std::span<const Load> loads, const SeesawSettings& settings);

}  // namespace rubble
