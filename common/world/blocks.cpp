#include "common/world/blocks.h"

#include <utility>

namespace rubble {
namespace {

/// The part in a column and row of a rectangle cut into n by n.
Rect nth_of(Rect whole, int n, int column, int row) {
    const int left = whole.width * column / n;
    const int top = whole.height * row / n;
    return {whole.x + left, whole.y + top, whole.width * (column + 1) / n - left,
            whole.height * (row + 1) / n - top};
}

}  // namespace

std::vector<DebrisSettings> debris_settings_by_kind(const Level& level, const Settings& settings) {
    std::vector<DebrisSettings> by_kind;
    by_kind.reserve(level.tile_kinds.size());
    for (const TileKind& tile : level.tile_kinds) {
        by_kind.push_back(tile.overrides.empty() ? settings.debris
                                                 : with_overrides(settings, tile.overrides).debris);
    }
    return by_kind;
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

Tick block_lifespan(const DebrisSettings& settings) {
    return ticks_in(settings.lifetime + settings.hold) + ticks_in(settings.fade);
}

float block_alpha(const DebrisSettings& settings, double age_ticks) {
    const double left = block_lifespan(settings) - age_ticks;
    const double fade = ticks_in(settings.fade);
    if (left <= 0) return 0;
    return left >= fade ? 1 : static_cast<float>(left / fade);
}

}  // namespace rubble
