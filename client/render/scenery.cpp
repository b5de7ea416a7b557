#include "client/render/scenery.h"

#include "client/render/terrain_look.h"
#include "client/scene/figures.h"

namespace rubble {
namespace {

constexpr int patch_side_px = 128;
constexpr int bare_sheet_side_px = 512;
/// At most 128 MB.
constexpr std::size_t max_patches = 2048;
constexpr float max_scroll_px = 1e6F;
constexpr Vec2 no_parallax{1, 1};

using Finish = Scenery::Finish;

void paint_figures(Surface& target, Pixel corner, const std::vector<Figure>& figures, Atlas& atlas,
                   bool textured) {
    const Pen pen(target, to_vec(Pixel{} - corner));
    for (const Figure& figure : figures) {
        if (figure.sprite) {
            atlas.draw(pen, figure);
            continue;
        }
        // A mask gives the very pixels that collide, where a pen's soft edge would not.
        const Frame frame{figure.origin, Rotation::of_degrees(figure.angle_deg)};
        Polygon outline = figure.outline;
        for (Vec2& point : outline) point = frame.to_world(point);
        Mask shape(target.rect().moved(corner).grown(terrain_look_reach_px));
        shape.fill_polygon(outline);
        draw_plain_ground(target, corner, shape, figure.color, textured);
    }
}

void paint_layer(Surface& target, Pixel corner, const World& world, std::size_t layer, Atlas& atlas,
                 Finish finish) {
    const std::vector<Figure> figures = figures_in(world, layer, target.rect().moved(corner));
    if (figures.empty()) return;
    const Role role = world.level().layers[layer].role;
    const bool textured = finish == Finish::weathered && role != Role::decoration;
    if (role != Role::terrain) return paint_figures(target, corner, figures, atlas, textured);
    Surface whole(target.width, target.height);
    paint_figures(whole, corner, figures, atlas, textured);
    (finish == Finish::bare ? cut_to_terrain : weather_terrain)(whole, corner, world);
    overlay(target, whole, {});
}

Rect patches_under(Rect area) {
    const int left = floor_div(area.x, patch_side_px);
    const int top = floor_div(area.y, patch_side_px);
    return {left, top, floor_div(area.right() - 1, patch_side_px) + 1 - left,
            floor_div(area.bottom() - 1, patch_side_px) + 1 - top};
}

}  // namespace

Scenery::Scenery(const Level& level) {
    for (std::size_t index = 0; index < level.layers.size(); ++index) {
        if (!level.layers[index].visible) continue;
        const Vec2 parallax = parallax_of(level.layers[index]);
        if (planes_.empty() || planes_.back().parallax != parallax) planes_.push_back({parallax});
        planes_.back().layers.push_back(index);
    }
    if (std::ranges::count(planes_, no_parallax, &Plane::parallax) == 0) planes_.push_back({no_parallax});
    for (std::size_t plane = 0; plane < planes_.size(); ++plane) {
        if (planes_[plane].parallax == no_parallax) ground_plane_ = plane;
    }
}

void Scenery::repaint(Rect changed) {
    const Rect cells = patches_under(changed.grown(terrain_look_reach_px));
    std::erase_if(patches_, [&](const auto& entry) {
        const auto [plane, column, row] = entry.first;
        return planes_[plane].parallax == no_parallax && cells.contains({column, row});
    });
}

void Scenery::paint_plane(Surface& target, Pixel corner, std::size_t plane, const World& world, Atlas& atlas,
                          Finish finish) const {
    for (const std::size_t layer : planes_[plane].layers)
        paint_layer(target, corner, world, layer, atlas, finish);
    if (plane == ground_plane_) draw_added_terrain(target, corner, world);
}

const Surface& Scenery::patch(std::size_t plane, Pixel cell, const World& world, Atlas& atlas) {
    if (patches_.size() >= max_patches) patches_.clear();
    const auto [entry, is_new] = patches_.try_emplace({plane, cell.x, cell.y}, patch_side_px, patch_side_px);
    Surface& surface = entry->second;
    if (!is_new) return surface;
    paint_plane(surface, {cell.x * patch_side_px, cell.y * patch_side_px}, plane, world, atlas,
                Finish::weathered);
    if (std::ranges::all_of(surface.pixels, [](Ink ink) { return ink == 0; })) surface = {};
    return surface;
}

void Scenery::draw(Surface& target, Pixel corner, const World& world, Atlas& atlas) {
    const Vec2 look = to_vec(corner) + target.size() * 0.5F - world.level().parallax_origin;
    for (std::size_t plane = 0; plane < planes_.size(); ++plane) {
        const Vec2 lag = no_parallax - planes_[plane].parallax;
        const Pixel seen = corner - rounded({std::clamp(look.x * lag.x, -max_scroll_px, max_scroll_px),
                                             std::clamp(look.y * lag.y, -max_scroll_px, max_scroll_px)});
        const Rect cells = patches_under(target.rect().moved(seen));
        for (int row = cells.y; row < cells.bottom(); ++row) {
            for (int column = cells.x; column < cells.right(); ++column) {
                overlay(target, patch(plane, {column, row}, world, atlas),
                        Pixel{column * patch_side_px, row * patch_side_px} - seen);
            }
        }
    }
}

void Scenery::draw_bare(Surface& target, Pixel corner, const World& world, Atlas& atlas) const {
    // A sheet at a time, since a whole level may hold more figures than are listed at once.
    for (int y = 0; y < target.height; y += bare_sheet_side_px) {
        for (int x = 0; x < target.width; x += bare_sheet_side_px) {
            Surface sheet(bare_sheet_side_px, bare_sheet_side_px);
            for (std::size_t plane = 0; plane < planes_.size(); ++plane) {
                paint_plane(sheet, corner + Pixel{x, y}, plane, world, atlas, Finish::bare);
            }
            overlay(target, sheet, {x, y});
        }
    }
}

}  // namespace rubble
