#pragma once

#include <span>
#include <vector>

#include "common/world/match_setup.h"
#include "common/world/view.h"

// How good a heap of blocks is, whichever solver made it.
namespace rubble {

struct HeapBlock {
    Vec2 centre;
    Vec2 size;
    double angle_deg = 0;
};

std::vector<HeapBlock> blocks_in(const View& view, const MatchSetup& setup);

/// For each block, how deep it is in the one that it overlaps most, in rising order.
std::vector<float> overlaps_px(std::vector<HeapBlock> blocks);

/// From a floor to the highest corner.
float height_px(std::span<const HeapBlock> blocks, float floor_y);

}  // namespace rubble
