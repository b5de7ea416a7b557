#include "server/sim/pieces/crumbling.h"

#include <algorithm>
#include <bit>
#include <vector>

#include "common/world/blocks.h"

namespace rubble {
namespace {

/// Crumbs drop apart, where a shattered tile bursts.
constexpr double crumb_scatter_px_per_s = 25;

void carry_along(std::vector<BlockPlan>& plans, const PieceMotion& motion) {
    for (BlockPlan& plan : plans) {
        plan.centre = motion.place_of(plan.centre);
        plan.velocity_px_per_s = plan.velocity_px_per_s + motion.velocity_at(plan.centre);
        plan.spin_rad_per_s += motion.spin_rad_per_s;
        plan.angle_rad = to_radians(wrap_degrees(to_degrees(motion.angle_rad)));
    }
}

int pixels_in(const Mask& mask, Rect small) {
    int pixels = 0;
    for (int y = small.y; y < small.bottom(); ++y)
        pixels += std::popcount(mask.row_bits({small.x, y}) & bits_between(0, small.width));
    return pixels;
}

/// `owed_px` is the area that earlier crumbs have left over, so that what is thin makes some too.
std::vector<BlockPlan> plan_crumbs(const DebrisContext& context, const Mask& terrain, std::uint32_t kind,
                                   int& owed_px) {
    std::vector<BlockPlan> plans;
    for (int part = 0; part < crumbs_per_side * crumbs_per_side; ++part) {
        const Rect box = crumb_source(context.world.level(), kind, part);
        const int pixels = pixels_in(terrain, box);
        owed_px += pixels;
        if (pixels == 0 || 2 * owed_px < box.width * box.height) continue;
        owed_px -= box.width * box.height;
        const auto scatter = [&] {
            return static_cast<float>(context.random.real(-crumb_scatter_px_per_s, crumb_scatter_px_per_s));
        };
        const Vec2 size = to_vec({box.width, box.height});
        plans.push_back({.part = static_cast<std::uint8_t>(part),
                         .centre = to_vec({box.x, box.y}) + size * 0.5F,
                         .size = size,
                         .velocity_px_per_s = {scatter(), scatter()},
                         .bounce = static_cast<float>(context.settings.debris.bounce)});
    }
    return plans;
}

}  // namespace

void burst_tile(const DebrisContext& context, const PieceTile& tile,
                const std::optional<PieceMotion>& motion) {
    const Level& level = context.world.level();
    std::vector<BlockPlan> plans = plan_blocks(level.tile_kinds[tile.kind], tile.corner(level),
                                               context.debris_by_kind[tile.kind], context.random);
    if (motion) carry_along(plans, *motion);
    add_burst(context, tile.address.layer, tile.kind, plans);
}

void crush_blocks_under(const DebrisContext& context, const Obstacle& piece) {
    const int reach_px = context.world.level().tile_height + 1;
    pile::Pile& pile = context.debris.pile;
    for (const Burst& burst : context.debris.bursts) {
        for (const PiledBlock block : burst.blocks) {
            const Pixel centre = pixel_at(pile.blocks().centre(block.slot));
            if (piece.overlaps({centre.x, centre.y - reach_px, 1, reach_px}))
                pile.let_pieces_through(block.slot);
        }
    }
}

void burst_terrain(const DebrisContext& context, const Piece& piece, const PieceMotion& motion) {
    const Level& level = context.world.level();
    const Rect area = piece.terrain.area();
    // A burst must name a layer, though crumbs have no use for one.
    if (area.empty() || level.layers.empty()) return;
    const Rect first = crumb_source(level, crumb_kind_at(level, {area.x, area.y}), 0);
    int owed_px = 0;
    for (int y = first.y; y < area.bottom(); y += crumb_square_px) {
        for (int x = first.x; x < area.right(); x += crumb_square_px) {
            if (!piece.terrain.any({x, y, crumb_square_px, crumb_square_px})) continue;
            const std::uint32_t kind = crumb_kind_at(level, {x, y});
            std::vector<BlockPlan> plans = plan_crumbs(context, piece.terrain, kind, owed_px);
            carry_along(plans, motion);
            add_burst(context, 0, kind, plans);
        }
    }
}

}  // namespace rubble
