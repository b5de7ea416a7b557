#include "server/content/level/ground_masks.h"

#include <algorithm>
#include <bit>

#include "common/core/polygon.h"

namespace rubble {
namespace {

void make_cover(Mask& mask, Rect area) {
    if (mask.area() == area) return;
    Mask larger(area);
    larger.stamp(mask);
    mask = std::move(larger);
}

void stamp_figure(const LevelDraft& draft, const Figure& figure, Mask& mask) {
    if (figure.sprite) {
        draft.pictures.stamp(figure, mask);
    } else {
        mask.fill_polygon(figure.outline);
    }
}

void stamp_collider(LevelDraft& draft, const LevelDraft::Collider& collider, Mask& mask) {
    Level& level = draft.level;
    const bool paints = !level.ground_materials.planes.empty();
    if (collider.tile_layer) {
        for_each_tile(level, level.layers[*collider.tile_layer], [&](std::uint32_t cell, Pixel corner) {
            const Mask& shape = draft.tile_shapes.at(cell);
            mask.stamp(shape, corner);
            if (paints) level.ground_materials.paint(shape, corner, level.tile_kinds[cell - 1].material);
        });
    } else if (paints) {
        Mask shape(bounds_of(collider.figure.outline));
        stamp_figure(draft, collider.figure, shape);
        mask.stamp(shape);
        level.ground_materials.paint(shape, {}, collider.material);
    } else {
        stamp_figure(draft, collider.figure, mask);
    }
}

bool gives_ground_a_material(const LevelDraft& draft) {
    return std::ranges::any_of(draft.colliders,
                               [](const auto& collider) { return collider.material != 0; }) ||
           std::ranges::any_of(draft.tile_shapes, [&](const auto& shape) {
               return draft.level.tile_kinds[shape.first - 1].material != 0;
           });
}

}  // namespace

void build_masks(LevelDraft& draft) {
    Level& level = draft.level;
    const Rect area = enclosing(level.bounds, draft.reach);
    make_cover(level.terrain, area);
    make_cover(level.solid, area);
    const auto is_platform = [](const auto& collider) { return collider.role == Role::platform; };
    if (!level.platforms.area().empty() || std::ranges::any_of(draft.colliders, is_platform))
        make_cover(level.platforms, area);
    std::vector<Mask>& planes = level.ground_materials.planes;
    if (gives_ground_a_material(draft))
        planes.resize(std::max<std::size_t>(planes.size(), std::bit_width(level.materials.size())));
    for (Mask& plane : planes) make_cover(plane, area);

    for (const LevelDraft::Collider& collider : draft.colliders) {
        Mask& fixed = is_platform(collider) ? level.platforms : level.solid;
        stamp_collider(draft, collider, collider.role == Role::terrain ? level.terrain : fixed);
    }
}

Mask all_ground(const Level& level) {
    Mask ground = level.terrain;
    ground.stamp(level.solid);
    ground.stamp(level.platforms);
    for (const Layer& layer : level.layers) {
        if (layer.role != Role::breakable) continue;
        for_each_tile(level, layer, [&](std::uint32_t cell, Pixel corner) {
            ground.stamp(level.tile_kinds[cell - 1].shape, corner);
        });
    }
    return ground;
}

}  // namespace rubble
