#include "tests/support/heap.h"

#include <algorithm>
#include <cmath>
#include <limits>

#include "common/core/trig.h"
#include "common/world/blocks.h"

namespace rubble {
namespace {

/// Half of the length of its shadow on a direction.
float reach_along(const HeapBlock& block, Vec2 direction) {
    const Vec2 local = Rotation::of_degrees(block.angle_deg).undo(direction);
    return (std::abs(local.x) * block.size.x + std::abs(local.y) * block.size.y) / 2;
}

float depth_between(const HeapBlock& a, const HeapBlock& b) {
    float depth = std::numeric_limits<float>::max();
    for (const double degrees : {a.angle_deg, a.angle_deg + 90, b.angle_deg, b.angle_deg + 90}) {
        const Vec2 axis = Rotation::of_degrees(degrees).apply({1, 0});
        depth = std::min(
            depth, reach_along(a, axis) + reach_along(b, axis) - std::abs(dot(b.centre - a.centre, axis)));
    }
    return depth;
}

}  // namespace

std::vector<HeapBlock> blocks_in(const View& view, const MatchSetup& setup) {
    const std::vector<DebrisSettings> by_kind = debris_settings_by_kind(*setup.level, setup.settings);
    std::vector<HeapBlock> blocks;
    for (const BurstView& burst : view.bursts) {
        for (const BlockView& block : burst.blocks) {
            const Rect box = part_box(setup.level->tile_kinds.at(burst.tile_kind),
                                      by_kind[burst.tile_kind].blocks_per_side, block.part);
            blocks.push_back({to_vec({block.x, block.y}) * (1.0F / block_steps_per_px),
                              to_vec({box.width, box.height}), block.angle * 360.0 / block_angle_steps});
        }
    }
    return blocks;
}

std::vector<float> overlaps_px(std::vector<HeapBlock> blocks) {
    std::ranges::sort(blocks, {}, [](const HeapBlock& block) { return block.centre.x; });
    float range = 0;
    for (const HeapBlock& block : blocks) range = std::max(range, length(block.size));
    std::vector<float> depths(blocks.size());
    for (std::size_t i = 0; i < blocks.size(); ++i) {
        for (std::size_t j = i + 1; j < blocks.size() && blocks[j].centre.x - blocks[i].centre.x < range;
             ++j) {
            if (std::abs(blocks[j].centre.y - blocks[i].centre.y) >= range) continue;
            const float depth = depth_between(blocks[i], blocks[j]);
            depths[i] = std::max(depths[i], depth);
            depths[j] = std::max(depths[j], depth);
        }
    }
    std::ranges::sort(depths);
    return depths;
}

float height_px(std::span<const HeapBlock> blocks, float floor_y) {
    float height = 0;
    for (const HeapBlock& block : blocks)
        height = std::max(height, floor_y - block.centre.y + reach_along(block, {0, 1}));
    return height;
}

}  // namespace rubble
