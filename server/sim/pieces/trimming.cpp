#include "server/sim/pieces/trimming.h"

#include <algorithm>

#include "common/world/regions.h"

namespace rubble {
namespace {

/// Down the left ends of a region's rows and up the right ones, with a margin.
Polygon outline_by_rows(const Mask& region) {
    constexpr int margin_px = 1;
    const Rect bounds = region.bounds();
    const int rows_a_band = 2 + 4 * bounds.height / static_cast<int>(max_edit_corners);
    std::vector<Rect> bands(1 + (bounds.height - 1) / rows_a_band);
    region.for_each_run([&](Rect run) {
        Rect& band = bands[(run.y - bounds.y) / rows_a_band];
        band = enclosing(band, run);
    });
    for (Rect& band : bands) band = band.grown(margin_px);
    Polygon outline;
    for (const Rect band : bands) outline.push_back(to_vec({band.x, band.y}));
    outline.push_back(to_vec({bands.back().x, bands.back().bottom()}));
    outline.push_back(to_vec({bands.back().right(), bands.back().bottom()}));
    std::ranges::reverse(bands);
    for (const Rect band : bands) outline.push_back(to_vec({band.right(), band.y}));
    return outline;
}

}  // namespace

void trim_piece(const PieceContext& context, const PieceBody& piece, const Mask& covered) {
    const Frame frame = piece.motion().frame;
    Regions regions(covered);
    for (const Region& region : regions.regions_of(regions.patches_in(covered.area()))) {
        Polygon outline = outline_by_rows(regions.mask_at(region.seed));
        for (Vec2& corner : outline) corner = piece.shape->to_home(frame, corner);
        apply_edit(context.ground.ground, carve_polygon_edit(outline, piece.id));
    }
    const Level& level = context.world().level();
    std::vector<bool> is_covered(piece.shape->tiles.size());
    covered.for_each_run([&](Rect run) {
        for (int x = run.x; x < run.right() && !is_covered.empty(); ++x) {
            const Pixel home = pixel_at(piece.shape->to_home(frame, to_vec({x, run.y}) + Vec2{0.5F, 0.5F}));
            if (const PieceTile* tile = piece.shape->tile_at(level, home))
                is_covered[tile - piece.shape->tiles.data()] = true;
        }
    });
    for (std::size_t i = 0; i < is_covered.size(); ++i) {
        if (is_covered[i]) hit_tile(context.ground, {piece.shape->tiles[i].address, piece.id, INT32_MAX});
    }
}

}  // namespace rubble
