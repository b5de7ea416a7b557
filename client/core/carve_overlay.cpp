#include "client/core/carve_overlay.h"

#include "common/world/disc.h"

namespace rubble {

Rect CarveOverlay::lay(const Edit& carve, World& world) {
    // No speck that goes with it is longer than a chunk.
    const Rect reach =
        disc_bounds(carve.at, furthest_reach_px(world.level(), carve.radius_px)).grown(chunk_side_px + 1);
    world.terrain().for_each_chunk_under(
        reach, [&](std::size_t chunk) { covered_.try_emplace(chunk, world.terrain().chunks()[chunk]); });
    return world.apply(carve);
}

void CarveOverlay::lift(World& world) {
    for (const auto& [chunk, bits] : covered_) {
        if (world.terrain().chunks()[chunk] != bits) world.set_terrain_chunk(chunk, bits);
    }
    covered_.clear();
}

}  // namespace rubble
