#include "server/sim/pieces/crumbling.h"

#include <algorithm>
#include <bit>
#include <vector>

#include "common/world/blocks.h"
#include "common/world/imprint.h"

namespace rubble {
namespace {

/// Crumbs drop apart, where a shattered tile bursts.
constexpr double crumb_scatter_px_per_s = 25;
/// A grain is a little smaller than its cell, so that it does not jam in the shaft that it leaves, and a heap
/// of them with its gaps is as large as the ground that they make.
constexpr float grain_share = 0.9375F;

void carry_along(std::vector<BlockPlan>& plans, const PieceMotion& motion) {
    for (BlockPlan& plan : plans) {
        plan.centre = motion.place_of(plan.centre);
        plan.velocity_px_per_s = plan.velocity_px_per_s + motion.velocity_at(plan.centre);
        plan.spin_rad_per_s += motion.spin_rad_per_s;
        plan.angle_rad = to_radians(wrap_degrees(to_degrees(motion.angle_rad)));
    }
}

/// The set pixels in a crumb's cell.
struct CellPixels {
    CellPixels(const Mask& mask, Rect cell) {
        for (int y = cell.y; y < cell.bottom(); ++y) {
            for (std::uint64_t bits = mask.row_bits({cell.x, y}) & bits_between(0, cell.width); bits != 0;
                 bits &= bits - 1) {
                const Pixel at{cell.x + std::countr_zero(bits), y};
                if (2 * count++ <= cell.width * cell.height) sample = at;
                sum = sum + at;
            }
        }
    }

    Vec2 centre() const { return to_vec(sum) * (1 / static_cast<float>(count)) + Vec2{0.5F, 0.5F}; }

    int count = 0;
    Pixel sum;
    /// One of them, near the middle if there are many.
    Pixel sample;
};

Crumb crumb_of(const DepositImage& image, int part, const CellPixels& pixels) {
    return {static_cast<std::uint8_t>(part), static_cast<std::uint8_t>(pixels.count),
            image.palette()[image.at(pixels.sample)].flattened(pixels.sample), pixels.sum.y};
}

/// A sliver of sand goes with the grain before it, so that no pixel is lost and few grains are small.
bool join_last_grain(std::vector<Crumb>& grains, const Crumb& sliver, int cell_px) {
    if (grains.empty() || grains.back().deposit.material != sliver.deposit.material) return false;
    if (2 * std::min(sliver.pixels, grains.back().pixels) >= cell_px || grains.back().pixels > cell_px)
        return false;
    grains.back().pixels += sliver.pixels;
    grains.back().depth += sliver.depth;
    return true;
}

/// `owed_px` is the area that earlier firm crumbs have left over, so that what is thin makes some too.
void burst_square(const DebrisContext& context, const CrumblingTerrain& crumbling, std::uint32_t kind,
                  const PieceMotion& motion, const std::function<Vec2(int)>& push, int& owed_px) {
    const Level& level = context.world.level();
    std::optional<DepositImage> image;
    if (crumbling.is_loose || context.settings.debris.settle)
        image = deposits_in(crumb_square(level, kind), level, crumbling.terrain, crumbling.paint);
    std::vector<BlockPlan> plans;
    std::vector<Crumb> crumbs;
    for (int part = 0; part < crumbs_per_side * crumbs_per_side; ++part) {
        const Rect box = crumb_source(level, kind, part);
        const int cell_px = box.width * box.height;
        const CellPixels pixels(crumbling.pixels, box);
        owed_px += pixels.count;
        if (pixels.count == 0) continue;
        const Crumb crumb = image ? crumb_of(*image, part, pixels) : Crumb{};
        if (crumbling.is_loose ? join_last_grain(crumbs, crumb, cell_px) : 2 * owed_px < cell_px) continue;
        owed_px -= cell_px;
        if (image) crumbs.push_back(crumb);
        const auto scatter = [&] {
            return static_cast<float>(context.random.real(-crumb_scatter_px_per_s, crumb_scatter_px_per_s));
        };
        const Vec2 size = to_vec({box.width, box.height});
        BlockPlan plan{.part = static_cast<std::uint8_t>(part),
                       .centre = to_vec({box.x, box.y}) + size * 0.5F,
                       .size = size,
                       .velocity_px_per_s = Vec2{scatter(), scatter()} + (push ? push(part) : Vec2{}),
                       .bounce = static_cast<float>(context.settings.debris.bounce)};
        if (crumbling.is_loose) {
            plan.centre = pixels.centre();
            plan.size = size * grain_share;
            plan.bounce = 0;
        }
        plans.push_back(plan);
    }
    carry_along(plans, motion);
    add_burst(context, 0, kind, plans, std::move(crumbs));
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

void crush_blocks_under(const DebrisContext& context, std::span<const Obstacle> pieces) {
    const BoundsIndex index;
    const int reach_px = context.world.level().tile_height + 1;
    pile::Pile& pile = context.debris.pile;
    for (const Burst& burst : context.debris.bursts) {
        if (burst.is_loose) continue;
        for (const PiledBlock block : burst.blocks) {
            const Pixel centre = pixel_at(pile.blocks().centre(block.slot));
            const Rect above{centre.x, centre.y - reach_px, 1, reach_px};
            if (Indexed<Obstacle>(pieces, &index).any_in(above.grown(1), [&](const Obstacle& piece) {
                    return piece.overlaps(above);
                }))
                pile.let_pieces_through(block.slot);
        }
    }
}

void burst_crumbs(const DebrisContext& context, const CrumblingTerrain& crumbling, const PieceMotion& motion,
                  const std::function<Vec2(int)>& push) {
    const Level& level = context.world.level();
    const Rect area = crumbling.pixels.bounds();
    if (area.empty()) return;
    const Rect first = crumb_square(level, crumb_kind_at(level, {area.x, area.y}));
    int owed_px = 0;
    for (int y = first.y; y < area.bottom(); y += crumb_square_px) {
        for (int x = first.x; x < area.right(); x += crumb_square_px) {
            if (crumbling.pixels.any({x, y, crumb_square_px, crumb_square_px}))
                burst_square(context, crumbling, crumb_kind_at(level, {x, y}), motion, push, owed_px);
        }
    }
}

std::vector<Crumb> guess_crumbs(const DebrisContext& context, const BurstView& burst) {
    const Level& level = context.world.level();
    if (!is_crumb_kind(level, burst.tile_kind)) return {};
    Mask whole(crumb_square(level, burst.tile_kind));
    whole.fill(whole.area(), true);
    const DepositImage image = deposits_in(whole.area(), level, whole, context.world.paint());
    std::vector<Crumb> crumbs;
    crumbs.reserve(burst.blocks.size());
    for (const BlockView& block : burst.blocks)
        crumbs.push_back(
            crumb_of(image, block.part, {whole, crumb_source(level, burst.tile_kind, block.part)}));
    return crumbs;
}

void burst_terrain(const DebrisContext& context, const Piece& piece, const PieceMotion& motion) {
    Mask firm = piece.terrain;
    if (piece.has_loose_terrain) {
        const Mask loose = loose_pixels(firm.area(), context.world.level(), firm, piece.paint);
        burst_crumbs(context, {loose, piece.terrain, piece.paint, true}, motion);
        firm.erase(loose);
    }
    burst_crumbs(context, {firm, piece.terrain, piece.paint}, motion);
}

}  // namespace rubble
