#pragma once

#include <vector>

#include "server/sim/terrain/outline.h"

namespace rubble {

inline constexpr int smoothing_margin = 8;
static_assert(smoothing_margin + 2 <= outline_reach_px);

/// Turns a walk along pixel corners into few straight lines. The first and last smoothing_margin corners
/// belong to the neighbouring stretches. A corner's place depends only on those near it, so neighbours agree
/// on it.
Outline smooth_outline(const std::vector<Pixel>& corners);

}  // namespace rubble
