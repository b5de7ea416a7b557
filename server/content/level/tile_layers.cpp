#include "server/content/level/tile_layers.h"

#include "common/core/polygon.h"
#include "common/protocol/level_check.h"
#include "server/content/level/overrides.h"
#include "server/content/level/zones.h"

namespace rubble {
namespace {

Mask tile_mask(LevelDraft& draft, Rect area, const Origin& place) {
    if (std::max(area.width, area.height) > max_tile_side_px) {
        place.fail("a tile or its collision shape is {} x {} px, and the limit is {} a side", area.width,
                   area.height, max_tile_side_px);
    }
    Mask mask(area);
    count_towards(draft.tile_chunks, std::ssize(mask.chunks()), max_level_tile_chunks,
                  "squares of 64 px in the shapes of its different tiles", place);
    return mask;
}

Mask opaque_part(LevelDraft& draft, const Sprite& sprite, Rect box, const Origin& place) {
    Mask opaque = tile_mask(draft, box, place);
    draft.spend_raster_steps(std::int64_t{box.width} * box.height, place);
    draft.pictures.stamp(
        {.sprite = sprite, .box_corner = to_vec({box.x, box.y}), .box_size = to_vec({box.width, box.height})},
        opaque);
    return opaque;
}

Mask filled_outlines(LevelDraft& draft, const std::vector<Polygon>& outlines, const Origin& place) {
    Rect area;
    for (const Polygon& outline : outlines)
        area = enclosing(area, LevelDraft::checked_bounds(outline, place));
    Mask shape = tile_mask(draft, area, place);
    for (const Polygon& outline : outlines) {
        draft.spend_raster_steps(polygon_steps(outline, area), place);
        shape.fill_polygon(outline);
    }
    return shape;
}

std::uint32_t append_kind(Level& level, TileKind kind, const Origin& place) {
    require_room(level.tile_kinds.size(), max_tile_kinds, "different tiles", place);
    level.tile_kinds.push_back(std::move(kind));
    return static_cast<std::uint32_t>(level.tile_kinds.size());
}

std::vector<AnimationFrame> frames_of(LevelDraft& draft, const SourceTile& tile, const Origin& place) {
    if (draft.frames > max_level_frames) return {};
    draft.frames += std::ssize(tile.frames);
    if (draft.frames <= max_level_frames) return tile.frames;
    add_warning(draft.warnings, place,
                fmt::format("from here on tiles stand still, as the level has {} frames of animation",
                            max_level_frames));
    return {};
}

void cut_into_tiles(LevelDraft& draft, Layer layer, const Sprite& picture, const Attributes& properties) {
    const Origin& place = properties.origin;
    const int width = draft.level.tile_width;
    const int height = draft.level.tile_height;
    const std::vector<Override> overrides = read_overrides(properties, "debris");
    const MaterialId material = draft.ground_material_of({&properties});
    layer.grid = {0, 0, (picture.source.width + width - 1) / width,
                  (picture.source.height + height - 1) / height};
    require_room(static_cast<std::size_t>(layer.grid.width) * layer.grid.height - 1, max_level_cells, "cells",
                 place);
    for (int row = 0; row < layer.grid.height; ++row) {
        for (int column = 0; column < layer.grid.width; ++column) {
            const Sprite part{picture.picture,
                              intersection(picture.source, {column * width, row * height, width, height})};
            std::uint32_t& cell = layer.cells.emplace_back();
            if (!draft.pictures.shows_anything(part)) continue;
            const Rect box{0, 0, part.source.width, part.source.height};
            const Mask opaque = opaque_part(draft, part, box, place);
            cell = append_kind(draft.level, {part, box, opaque, opaque, overrides, material}, place);
        }
    }
    add_cell_colliders(draft, draft.add_layer(std::move(layer), place), place);
}

/// The cells of the grid in which a picture shows anything.
Mask cells_showing(LevelDraft& draft, const Sprite& picture, const Origin& place) {
    const int width = draft.level.tile_width;
    const int height = draft.level.tile_height;
    Mask cells(
        {0, 0, (picture.source.width + width - 1) / width, (picture.source.height + height - 1) / height});
    const Rect grid = cells.area();
    count_towards(draft.cells, std::int64_t{grid.width} * grid.height, max_level_cells, "cells", place);
    for (int row = 0; row < grid.height; ++row) {
        for (int column = 0; column < grid.width; ++column)
            cells.set({column, row}, draft.pictures.shows_anything(
                                         {picture.picture, {column * width, row * height, width, height}}));
    }
    return cells;
}

/// Where the copies of a picture start along one axis.
std::vector<int> copy_starts(int start, int size, bool repeats, int from, int to) {
    if (!repeats || to <= from) return {start};
    std::vector<int> starts;
    for (int at = start + floor_div(from - start, size) * size; at < to; at += size) starts.push_back(at);
    return starts;
}

}  // namespace

Figure figure_in_cell(const Level& level, const SourceTile& tile, Flips flips) {
    const Rect source = tile.sprite.source;
    const Pixel size = tile.drawn_at_grid_size ? Pixel{level.tile_width, level.tile_height}
                                               : Pixel{source.width, source.height};
    return tile.figure(to_vec({0, level.tile_height - size.y}), to_vec(size), flips);
}

std::uint32_t add_tile_kind(LevelDraft& draft, const SourceTile& tile, const Figure& figure, TileUse use,
                            const Origin& place) {
    const Role role = use.role;
    LevelDraft::checked_bounds(box_polygon(figure.box_corner, figure.box_size), place);
    const Pixel corner = rounded(figure.box_corner);
    const Pixel size = rounded(figure.box_size);
    TileKind kind{*figure.sprite, {corner.x, corner.y, std::max(size.x, 1), std::max(size.y, 1)}};
    kind.material = use.material;
    kind.gid = use.gid;
    kind.frames = frames_of(draft, tile, place);
    for (AnimationFrame& frame : kind.frames) frame.sprite.flips = kind.sprite.flips;
    if (role == Role::decoration) return append_kind(draft.level, std::move(kind), place);
    Mask shape = role == Role::terrain ? opaque_part(draft, kind.sprite, kind.box, place)
                                       : filled_outlines(draft, tile.outlines(figure), place);
    if (role != Role::breakable) {
        const std::uint32_t cell = append_kind(draft.level, std::move(kind), place);
        draft.tile_shapes[cell] = std::move(shape);
        return cell;
    }
    kind.shape = std::move(shape);
    kind.opaque = opaque_part(draft, kind.sprite, kind.box, place);
    kind.overrides = std::move(use.overrides);
    return append_kind(draft.level, std::move(kind), place);
}

std::uint32_t animation_of(LevelDraft& draft, const std::shared_ptr<const SourceTile>& tile,
                           const Origin& place) {
    if (!tile || tile->frames.empty()) return 0;
    std::uint32_t& kind = draft.animations[tile];
    // No cell shows this kind, so only its frames matter.
    if (kind == 0) kind = add_tile_kind(draft, *tile, {.sprite = tile->sprite}, {}, place);
    return kind;
}

void add_cell_colliders(LevelDraft& draft, std::size_t layer_index, const Origin& place) {
    const Layer& layer = draft.level.layers[layer_index];
    if (layer.role == Role::decoration) return;
    const bool breaks = layer.role == Role::breakable;
    Rect reach;
    std::int64_t steps = 0;
    for (int row = layer.grid.y; row < layer.grid.bottom(); ++row) {
        for (int column = layer.grid.x; column < layer.grid.right(); ++column) {
            const std::uint32_t cell = layer.cells[layer.cell_index({column, row})];
            if (cell == 0) continue;
            const Rect area =
                (breaks ? draft.level.tile_kinds[cell - 1].shape : draft.tile_shapes.at(cell)).area();
            reach = enclosing(reach, area.moved(draft.level.cell_corner(layer, {column, row})));
            steps += area.height * (1 + area.width / chunk_side_px);
        }
    }
    draft.extend(reach, place);
    draft.spend_raster_steps(steps, place);
    if (!breaks) draft.colliders.push_back({.role = layer.role, .tile_layer = layer_index});
}

void add_image_layer(LevelDraft& draft, Layer layer, const Sprite& picture, const Attributes& properties) {
    const Origin& place = properties.origin;
    if (layer.role == Role::breakable) {
        if (layer.repeat_x || layer.repeat_y)
            place.fail("a breakable picture cannot repeat; turn Repeat off");
        return cut_into_tiles(draft, std::move(layer), picture, properties);
    }
    layer.figures.push_back(figure_at(picture, to_vec(layer.offset)));
    if (makes_zones(layer.decor))
        add_layer_zones(draft, layer, cells_showing(draft, picture, place), properties);
    if (layer.role != Role::decoration) {
        const MaterialId material = draft.ground_material_of({&properties});
        const Rect map = draft.level.bounds;
        for (const int y :
             copy_starts(layer.offset.y, picture.source.height, layer.repeat_y, map.y, map.bottom())) {
            for (const int x :
                 copy_starts(layer.offset.x, picture.source.width, layer.repeat_x, map.x, map.right())) {
                // The copies end where the map does, though a single picture may overhang it.
                const Rect copy = picture.source.moved({x, y});
                const Rect kept = layer.repeat_x || layer.repeat_y ? intersection(copy, map) : copy;
                count_towards(draft.figures, 1, max_level_figures, "pictures and shapes placed", place);
                draft.add_collider(
                    layer.role, figure_at({picture.picture, kept.moved({-x, -y})}, to_vec({kept.x, kept.y})),
                    material, place);
            }
        }
    }
    draft.add_layer(std::move(layer), place);
}

}  // namespace rubble
