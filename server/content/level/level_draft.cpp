#include "server/content/level/level_draft.h"

#include "common/core/polygon.h"
#include "common/protocol/level_check.h"
#include "common/world/limits.h"
#include "server/content/level/bodies.h"

namespace rubble {
namespace {

Mask mask_over(Rect area, Mask old) {
    if (old.area() == area) return old;
    Mask mask(area);
    mask.stamp(old);
    return mask;
}

void stamp_tile_layer(const LevelDraft& draft, const Layer& layer, Mask& mask) {
    for (int row = layer.grid.y; row < layer.grid.bottom(); ++row) {
        for (int column = layer.grid.x; column < layer.grid.right(); ++column) {
            const std::uint32_t cell = layer.cells[layer.cell_index({column, row})];
            if (cell != 0)
                mask.stamp(draft.tile_shapes.at(cell), draft.level.cell_corner(layer, {column, row}));
        }
    }
}

void build_masks(LevelDraft& draft) {
    Level& level = draft.level;
    const Rect area = enclosing(level.bounds, draft.reach);
    level.terrain = mask_over(area, std::move(level.terrain));
    level.solid = mask_over(area, std::move(level.solid));
    const auto mask_of = [&](Role role) -> Mask& {
        return role == Role::terrain ? level.terrain : level.solid;
    };
    for (const std::size_t index : draft.colliding_layers) {
        stamp_tile_layer(draft, level.layers[index], mask_of(level.layers[index].role));
    }
    for (const auto& [role, figure] : draft.colliders) {
        if (figure.sprite) {
            draft.pictures.stamp(figure, mask_of(role));
        } else {
            mask_of(role).fill_polygon(figure.outline);
        }
    }
}

/// The pixels that the bodies and the spawns start in.
Rect inhabited_area(const Level& level) {
    Rect area;
    const auto add_body = [&](Vec2 centre, float angle_deg, const BodyShape& shape) {
        for (const Polygon& part : shape.parts) {
            area = enclosing(area, bounds_of(to_world({centre, Rotation::of_degrees(angle_deg)}, part)));
        }
    };
    for (const SeesawDefinition& seesaw : level.seesaws)
        add_body(seesaw.pivot, seesaw.angle_deg, seesaw.shape);
    for (const PropDefinition& prop : level.props) add_body(prop.centre, prop.angle_deg, prop.shape);
    for (const Spawn& spawn : level.spawns) area = enclosing(area, {spawn.centre.x, spawn.centre.y, 1, 1});
    return area;
}

}  // namespace

void count_towards(std::int64_t& total, std::int64_t amount, std::int64_t limit, std::string_view what,
                   const Origin& place) {
    total += amount;
    if (total > limit) place.fail("the level has more than {} {}, which is the limit", limit, what);
}

void require_room(std::size_t size, std::size_t limit, std::string_view what, const Origin& place) {
    auto total = static_cast<std::int64_t>(size);
    count_towards(total, 1, static_cast<std::int64_t>(limit), what, place);
}

std::int64_t polygon_steps(const Polygon& polygon, Rect rect) {
    return std::int64_t{rect.height} * (std::ssize(polygon) + rect.width / chunk_side_px);
}

LevelDraft::LevelDraft(Level start, Origin file)
    : level(std::move(start)), origin(std::move(file)), pictures(std::move(level.pictures)) {
    extend(level.terrain.area(), origin);
}

std::size_t LevelDraft::add_layer(Layer layer, const Origin& place) {
    require_room(level.layers.size(), max_layers, "layers", place);
    count_towards(cells, std::ssize(layer.cells), max_level_cells, "cells", place);
    level.layers.push_back(std::move(layer));
    return level.layers.size() - 1;
}

Rect LevelDraft::checked_bounds(const Polygon& polygon, const Origin& place) {
    for (const Vec2 corner : polygon) {
        if (within_reach(corner)) continue;
        place.fail("it reaches more than {} px from the origin; move it nearer", max_coordinate_px);
    }
    return bounds_of(polygon);
}

void LevelDraft::extend(Rect rect, const Origin& place) {
    reach = enclosing(reach, rect);
    const Rect area = enclosing(level.bounds, reach);
    if (std::max(area.width, area.height) > max_level_side_px ||
        std::int64_t{area.width} * area.height > max_level_pixels) {
        place.fail(
            "the level would be {} x {} px, and the limits are {} a side and {} in all; make it smaller",
            area.width, area.height, max_level_side_px, max_level_pixels);
    }
}

void LevelDraft::add_collider(Role role, Figure figure, const Origin& place) {
    const Frame frame{figure.origin, Rotation::of_degrees(figure.angle_deg)};
    figure.outline = to_world(
        frame, figure.sprite ? box_polygon(figure.box_corner, figure.box_size) : std::move(figure.outline));
    const Rect rect = checked_bounds(figure.outline, place);
    extend(rect, place);
    count_towards(points, std::ssize(figure.outline), max_level_points, "points in its shapes", place);
    const bool is_sampled = figure.sprite && !is_plain_copy(figure);
    spend_raster_steps(
        is_sampled ? std::int64_t{rect.width} * rect.height : polygon_steps(figure.outline, rect), place);
    colliders.push_back({role, std::move(figure)});
}

void LevelDraft::spend_raster_steps(std::int64_t steps, const Origin& place) {
    raster_steps += steps;
    if (raster_steps > max_raster_steps) {
        place.fail(
            "the level's colliding shapes and tiles cover it too many times over; merge or remove some");
    }
}

Level LevelDraft::finish() {
    attach_paths(*this);
    if (bounds_follow_content) {
        extend(inhabited_area(level), origin);
        level.bounds = enclosing(level.bounds, reach);
        if (level.bounds.empty()) level.bounds = {0, 0, level.tile_width, level.tile_height};
    }
    build_masks(*this);
    level.pictures = pictures.take();
    origin.blame([&] { check_level(level); });
    return std::move(level);
}

}  // namespace rubble
