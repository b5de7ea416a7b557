#include "server/sim/debris/block_plan.h"

#include "common/world/blocks.h"

namespace rubble {

std::vector<BlockPlan> plan_blocks(const TileKind& tile, Pixel corner, const DebrisSettings& settings,
                                   Random& random) {
    std::vector<BlockPlan> plans;
    for (int part = 0; part < settings.blocks_per_side * settings.blocks_per_side; ++part) {
        const Rect box = part_box(tile, settings.blocks_per_side, part);
        if (!tile.opaque.any(box)) continue;
        const Vec2 size = to_vec({box.width, box.height});
        const auto sideways = static_cast<float>(random.real(-settings.impulse, settings.impulse));
        const auto spin = static_cast<float>(random.real(-settings.impulse, settings.impulse) *
                                             settings.spin * radians_per_degree);
        plans.push_back({static_cast<std::uint8_t>(part),
                         to_vec(corner + Pixel{box.x, box.y}) + size * 0.5F,
                         size,
                         {sideways, static_cast<float>(-settings.impulse)},
                         spin,
                         static_cast<float>(settings.bounce)});
    }
    return plans;
}

}  // namespace rubble
