#include "client/paint/debris_look.h"

#include <utility>

namespace rubble {
namespace {

constexpr std::size_t max_remembered_kinds = 16'384;

/// Of the pixels that the level had as terrain, if there are any, since the others are only filled in.
Color mean_color(const Image& picture, Pixel corner, Rect part, const Mask& original) {
    const bool has_original = original.any(part);
    std::array<int, 3> sum{};
    int weight = 0;
    for (int y = part.y; y < part.bottom(); ++y) {
        for (int x = part.x; x < part.right(); ++x) {
            if (has_original && !original.at({x, y})) continue;
            const Color color = picture.at(x - corner.x, y - corner.y);
            sum = {sum[0] + color.red * color.alpha, sum[1] + color.green * color.alpha,
                   sum[2] + color.blue * color.alpha};
            weight += color.alpha;
        }
    }
    if (weight == 0) return fill_color;
    const auto channel = [&](int total) { return static_cast<std::uint8_t>(total / weight); };
    return {channel(sum[0]), channel(sum[1]), channel(sum[2]), 255};
}

}  // namespace

const DebrisLook::CrumbColors& DebrisLook::crumb_colors(std::uint32_t kind, const Painter& painter) {
    const std::uint64_t paint = painter.world.paint().checksum();
    if (std::exchange(paint_checksum_, paint) != paint || crumb_colors_.size() == max_remembered_kinds)
        crumb_colors_.clear();
    const auto [entry, is_new] = crumb_colors_.try_emplace(kind);
    CrumbColors& colors = entry->second;
    if (!is_new) return colors;

    const Level& level = painter.world.level();
    const Rect first = crumb_source(level, kind, 0);
    Surface square(crumb_square_px, crumb_square_px);
    painter.paint_whole_terrain(square, {first.x, first.y});
    const Image picture = image_of(square);
    for (std::size_t part = 0; part < colors.size(); ++part) {
        colors[part] = mean_color(picture, {first.x, first.y},
                                  crumb_source(level, kind, static_cast<int>(part)), level.terrain);
    }
    return colors;
}

}  // namespace rubble
