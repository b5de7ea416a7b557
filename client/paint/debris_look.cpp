#include "client/paint/debris_look.h"

#include <utility>

namespace rubble {
namespace {

constexpr std::size_t max_remembered_kinds = 16'384;

/// Of its loose pixels, which run without the others. Failing that, of those that have been terrain, since
/// the rest are only filled in.
Color mean_color(const Surface& picture, Pixel corner, Rect part, const Mask& loose, const Mask& terrain) {
    const Mask& known = loose.any(part) ? loose : terrain;
    const bool has_known = known.any(part);
    MeanColor mean;
    for (int y = part.y; y < part.bottom(); ++y) {
        for (int x = part.x; x < part.right(); ++x) {
            if (!has_known || known.at({x, y})) mean.add(picture.row(y - corner.y)[x - corner.x]);
        }
    }
    return mean.color().value_or(fill_color);
}

}  // namespace

const DebrisLook::CrumbColors& DebrisLook::crumb_colors(std::uint32_t kind, const Painter& painter) {
    if (crumb_colors_.size() == max_remembered_kinds) crumb_colors_.clear();
    const Level& level = painter.world.level();
    const Paint& paint = painter.world.paint();
    const Rect home = crumb_square(level, kind);
    const std::uint64_t checksum = paint.coats.checksum_under(home) ^ paint.deposits.checksum_under(home);
    const auto [entry, is_new] = crumb_colors_.try_emplace(kind);
    CrumbColors& colors = entry->second.second;
    if (std::exchange(entry->second.first, checksum) == checksum && !is_new) return colors;
    Surface square(home.width, home.height);
    painter.paint_whole_terrain(square, {home.x, home.y});
    Mask known = paint.coats.pixels_where(home, [](Color color) { return color != coat::hollow; });
    const TerrainState terrain = TerrainState::near(home, 0, level, known, paint);
    known.stamp(terrain.original);
    known.stamp(terrain.deposited);
    const Mask loose = loose_pixels(home, level, known, paint);
    for (std::size_t part = 0; part < colors.size(); ++part)
        colors[part] = mean_color(square, {home.x, home.y}, crumb_source(level, kind, static_cast<int>(part)),
                                  loose, known);
    return colors;
}

}  // namespace rubble
