#pragma once

#include <vector>

#include "common/world/world.h"

namespace rubble {

/// Counts by material the terrain that one carve takes from the ground and from pieces. It compares masks
/// from before and after, so hardness and the specks that go with a carve need no thought here.
class CarveTally {
public:
    /// Make it before the carve, which must take nothing from the ground outside `reach`.
    CarveTally(const World& world, Rect reach);

    /// Call it after the carve. The list is by MaterialId, and empty if nothing went.
    std::vector<int> pixels() const;

private:
    const World& world_;
    Mask ground_before_;
    std::vector<std::shared_ptr<const Piece>> pieces_before_;
};

}  // namespace rubble
