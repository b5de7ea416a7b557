#include "common/world/blocks.h"

#include <utility>

#include "common/world/view.h"
#include "common/world/world.h"

namespace rubble {
namespace {

/// The part in a column and row of a rectangle cut into n by n.
Rect nth_of(Rect whole, int n, int column, int row) {
    const int left = whole.width * column / n;
    const int top = whole.height * row / n;
    return {whole.x + left, whole.y + top, whole.width * (column + 1) / n - left,
            whole.height * (row + 1) / n - top};
}

int crumb_squares_along(int length_px) {
    return std::max(1, (length_px + crumb_square_px - 1) / crumb_square_px);
}

}  // namespace

std::vector<DebrisSettings> debris_settings_by_kind(const Level& level, const Settings& settings) {
    std::vector<DebrisSettings> by_kind;
    by_kind.reserve(level.tile_kinds.size() + 1);
    for (const TileKind& tile : level.tile_kinds) {
        by_kind.push_back(tile.overrides.empty() ? settings.debris
                                                 : with_overrides(settings, tile.overrides).debris);
    }
    by_kind.emplace_back(settings.debris).blocks_per_side = crumbs_per_side;
    return by_kind;
}

std::uint32_t crumb_kind_at(const Level& level, Pixel pixel) {
    const Rect area = level.terrain.area();
    const int square = (pixel.y - area.y) / crumb_square_px * crumb_squares_along(area.width) +
                       (pixel.x - area.x) / crumb_square_px;
    return static_cast<std::uint32_t>(level.tile_kinds.size() + square);
}

std::size_t burst_kind_count(const Level& level) {
    const Rect area = level.terrain.area();
    return level.tile_kinds.size() +
           static_cast<std::size_t>(crumb_squares_along(area.width)) * crumb_squares_along(area.height);
}

Rect crumb_square(const Level& level, std::uint32_t tile_kind) {
    const Rect area = level.terrain.area();
    const int columns = crumb_squares_along(area.width);
    const auto square = static_cast<int>(tile_kind - level.tile_kinds.size());
    return {area.x + square % columns * crumb_square_px, area.y + square / columns * crumb_square_px,
            crumb_square_px, crumb_square_px};
}

Rect crumb_source(const Level& level, std::uint32_t tile_kind, int part) {
    return nth_of(crumb_square(level, tile_kind), crumbs_per_side, part % crumbs_per_side,
                  part / crumbs_per_side);
}

Rect part_box(const TileKind& tile, int blocks_per_side, int part) {
    return nth_of(tile.box, blocks_per_side, part % blocks_per_side, part / blocks_per_side);
}

Rect part_source(const TileKind& tile, int blocks_per_side, int part) {
    const auto [horizontal, vertical, diagonal] = tile.sprite.flips;
    const Rect source = tile.sprite.source;
    const Rect drawn =
        diagonal ? Rect{0, 0, source.height, source.width} : Rect{0, 0, source.width, source.height};
    Rect piece = nth_of(drawn, blocks_per_side, part % blocks_per_side, part / blocks_per_side);
    // A picture that is stretched over its tile may have fewer pixels than there are parts.
    piece.width = std::max(piece.width, 1);
    piece.height = std::max(piece.height, 1);
    if (horizontal) piece.x = drawn.width - piece.right();
    if (vertical) piece.y = drawn.height - piece.bottom();
    if (diagonal) piece = {piece.y, piece.x, piece.height, piece.width};
    return piece.moved({source.x, source.y});
}

DebrisSettings grain_settings(DebrisSettings crumbs) {
    crumbs.settle = true;
    crumbs.lifetime = crumbs.hold = crumbs.bounce = 0;
    crumbs.gravity_scale = 1;
    crumbs.one_way = false;
    return crumbs;
}

Tick block_prime(const DebrisSettings& settings) {
    return ticks_in(settings.lifetime + settings.hold);
}

Tick block_lifespan(const DebrisSettings& settings) {
    return block_prime(settings) + (settings.settle ? ticks_in(60) : 0) + ticks_in(settings.fade);
}

float block_alpha(const DebrisSettings& settings, double age_ticks) {
    const double left = block_lifespan(settings) - age_ticks;
    const double fade = ticks_in(settings.fade);
    if (left <= 0) return 0;
    return left >= fade ? 1 : static_cast<float>(left / fade);
}

float block_alpha(const World& world, const DebrisSettings& settings, const BurstView& burst, int part,
                  double time_ticks) {
    const double age_ticks = time_ticks - burst.born;
    const float alpha = block_alpha(settings, age_ticks);
    const Level& level = world.level();
    if (alpha == 1 || !is_crumb_kind(level, burst.tile_kind) ||
        std::ranges::none_of(level.materials, &Material::is_loose))
        return alpha;
    const Rect home = crumb_source(level, burst.tile_kind, part);
    for (int i = 0; i < home.width * home.height; ++i) {
        const Pixel at{home.x + i % home.width, home.y + i / home.width};
        if (level.material(world.paint().material_over(level.ground_materials, at)).is_loose)
            return block_alpha(grain_settings(settings), age_ticks);
    }
    return alpha;
}

}  // namespace rubble
