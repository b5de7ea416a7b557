#pragma once

#include <array>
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

/// Stops a seesaw that shivers because a load comes and goes with the smallest turn, as at the edge of the
/// dead zone, or that goes to and fro between two loads which it only touches. It then stays still until its
/// loads ask for another speed.
struct ShiverGuard {
    /// The last time, and the time before.
    std::array<double, 2> turned_back_at_deg{};
    /// In a row, each near one of those angles.
    int reversals = 0;
    double refused_deg_per_s = 0;

    bool is_shivering() const;
    bool allows(Swing now, Swing next);
};

/// One tick of a kinematic seesaw. It is a rule and not a force, so that a designer can tune it and nothing
/// can knock it loose.
Swing next_swing(Swing swing, std::span<const Load> loads, const SeesawSettings& settings);

}  // namespace rubble
