#include "client/paint/scenery.h"

namespace rubble {
namespace {

constexpr int patch_side_px = 128;
constexpr int sheet_side_px = 512;
/// At most 128 MB.
constexpr std::size_t max_patches = 2048;
constexpr float max_scroll_px = 1e6F;
constexpr Vec2 no_parallax{1, 1};

Rect patches_under(Rect area) {
    const int left = floor_div(area.x, patch_side_px);
    const int top = floor_div(area.y, patch_side_px);
    return {left, top, floor_div(area.right() - 1, patch_side_px) + 1 - left,
            floor_div(area.bottom() - 1, patch_side_px) + 1 - top};
}

}  // namespace

Scenery::Scenery(const Level& level) {
    const auto add_planes = [&](Depth depth) {
        for (std::size_t index = 0; index < level.layers.size(); ++index) {
            const Layer& layer = level.layers[index];
            if (!layer.visible || (layer.decor == Decor::foreground) != (depth == Depth::in_front)) continue;
            const Vec2 parallax = parallax_of(layer);
            if (planes_.empty() || planes_.back().parallax != parallax || planes_.back().depth != depth)
                planes_.push_back({parallax, depth});
            planes_.back().layers.push_back(index);
        }
    };
    add_planes(Depth::behind);
    if (std::ranges::count(planes_, no_parallax, &Plane::parallax) == 0) planes_.push_back({no_parallax});
    for (std::size_t plane = 0; plane < planes_.size(); ++plane) {
        if (planes_[plane].parallax == no_parallax) ground_plane_ = plane;
    }
    add_planes(Depth::in_front);
}

void Scenery::repaint(Rect changed) {
    const Rect cells = patches_under(changed.grown(terrain_look_reach_px));
    std::erase_if(patches_, [&](const auto& entry) {
        const auto [plane, column, row] = entry.first;
        return cells.contains({column, row});
    });
}

Period Scenery::paint_plane(Surface& target, Pixel corner, std::size_t plane, const Painter& painter) const {
    Period shown;
    for (const std::size_t layer : planes_[plane].layers)
        shown = shown.within(painter.paint_layer(target, corner, layer));
    if (plane == ground_plane_) painter.paint_added_terrain(target, corner);
    return shown;
}

const Surface& Scenery::patch(std::size_t plane, Pixel cell, const Painter& painter) {
    if (patches_.size() >= max_patches) patches_.clear();
    const auto [entry, is_new] = patches_.try_emplace({plane, cell.x, cell.y});
    auto& [surface, shown] = entry->second;
    if (!is_new && shown.contains(painter.time_ticks)) return surface;
    surface = Surface(patch_side_px, patch_side_px);
    shown = paint_plane(surface, {cell.x * patch_side_px, cell.y * patch_side_px}, plane, painter);
    if (std::ranges::all_of(surface.pixels, [](Ink ink) { return ink == 0; })) surface = {};
    return surface;
}

void Scenery::draw(Surface& target, Pixel corner, const Painter& painter, Depth depth) {
    const Vec2 look = to_vec(corner) + target.size() * 0.5F - painter.world.level().parallax_origin;
    for (std::size_t plane = 0; plane < planes_.size(); ++plane) {
        if (planes_[plane].depth != depth) continue;
        const Vec2 lag = no_parallax - planes_[plane].parallax;
        const Pixel seen = corner - rounded({std::clamp(look.x * lag.x, -max_scroll_px, max_scroll_px),
                                             std::clamp(look.y * lag.y, -max_scroll_px, max_scroll_px)});
        const Rect cells = patches_under(target.rect().moved(seen));
        for (int row = cells.y; row < cells.bottom(); ++row) {
            for (int column = cells.x; column < cells.right(); ++column) {
                overlay(target, patch(plane, {column, row}, painter),
                        Pixel{column * patch_side_px, row * patch_side_px} - seen);
            }
        }
    }
}

Period Scenery::paint(Surface& target, Pixel corner, const Painter& painter, Layers layers) const {
    Period shown;
    const auto is_wanted = [&](const Plane& plane) {
        if (layers == Layers::without_parallax && plane.parallax != no_parallax) return false;
        return (layers == Layers::in_front) == (plane.depth == Depth::in_front);
    };
    // A sheet at a time, since a whole level may hold more figures than are listed at once.
    for (int y = 0; y < target.height; y += sheet_side_px) {
        for (int x = 0; x < target.width; x += sheet_side_px) {
            Surface sheet(std::min(sheet_side_px, target.width - x),
                          std::min(sheet_side_px, target.height - y));
            for (std::size_t plane = 0; plane < planes_.size(); ++plane) {
                if (!is_wanted(planes_[plane])) continue;
                shown = shown.within(paint_plane(sheet, corner + Pixel{x, y}, plane, painter));
            }
            overlay(target, sheet, {x, y});
        }
    }
    return shown;
}

}  // namespace rubble
