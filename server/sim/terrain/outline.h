#pragma once

#include <vector>

#include "common/world/mask.h"

namespace rubble {

/// No point of an outline is further than this from the mask's true edge, nor the other way round.
inline constexpr float outline_tolerance_px = 1;

/// A chunk's outlines depend on the pixels up to this far outside it.
inline constexpr int outline_reach_px = 10;

/// A stretch of the edge of the solid, which lies on its right hand as seen on the screen. A closed one ends
/// where it starts; any other ends exactly where a neighbouring chunk's goes on.
struct Outline {
    /// Two or more, and no two neighbours so close that Box2D would abort.
    std::vector<Vec2> points;
    /// Where the edge comes from and goes to, so that bodies slide over the joints.
    Vec2 before;
    Vec2 after;
};

/// The edges of a chunk's solid pixels. Straight edges and square corners are exact, and stairs become
/// slopes. Points are relative to the chunk's corner.
std::vector<Outline> trace_outlines(const Mask& mask, std::size_t chunk);

}  // namespace rubble
