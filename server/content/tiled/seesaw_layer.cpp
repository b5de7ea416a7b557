#include "server/content/tiled/seesaw_layer.h"

#include <algorithm>

#include "common/core/polygon.h"
#include "common/protocol/level_check.h"
#include "server/content/level/tile_layers.h"

namespace rubble {
namespace {

/// Joins boxes, given in reading order, first along rows and then down columns.
std::vector<Rect> merged_boxes(const std::vector<Rect>& boxes) {
    std::vector<Rect> rows;
    for (const Rect box : boxes) {
        if (!rows.empty() && rows.back().y == box.y && rows.back().height == box.height &&
            rows.back().right() == box.x) {
            rows.back().width += box.width;
        } else {
            rows.push_back(box);
        }
    }
    std::vector<Rect> merged;
    for (const Rect row : rows) {
        const auto above = std::ranges::find_if(merged, [&](Rect other) {
            return other.x == row.x && other.width == row.width && other.bottom() == row.y;
        });
        if (above != merged.end()) {
            above->height += row.height;
        } else {
            merged.push_back(row);
        }
    }
    return merged;
}

}  // namespace

BodySource body_of_tiles(LevelDraft& draft, const Layer& layer, const CellData& cells,
                         const TilesetList& tilesets, const Origin& place) {
    const Level& level = draft.level;
    BodySource body{layer.name};
    std::vector<Rect> boxes;
    for (std::size_t i = 0; i < cells.gids.size(); ++i) {
        const PlacedTile placed = tilesets.find(cells.gids[i]);
        if (!placed.tile) continue;
        if (body.figures.size() == max_body_parts)
            place.fail("a seesaw may have at most {} tiles", max_body_parts);
        const auto index = static_cast<int>(i);
        const Pixel corner = level.cell_corner(
            layer, {cells.grid.x + index % cells.grid.width, cells.grid.y + index / cells.grid.width});
        Figure& figure = body.figures.emplace_back(figure_in_cell(level, *placed.tile, placed.flips));
        figure.origin = to_vec(corner);
        figure.animation = animation_of(draft, placed.tile, place);
        figure.color = layer.tint;
        figure.color.alpha = static_cast<std::uint8_t>(round_to_int(layer.tint.alpha * layer.opacity));
        for (const Polygon& outline : placed.tile->outlines(figure)) {
            count_towards(draft.points, std::ssize(outline), max_level_points, "points in its shapes", place);
            const Rect bounds = LevelDraft::checked_bounds(outline, place);
            const bool spans_cell =
                bounds.x == 0 && bounds.width == level.tile_width && outline.size() == 4 &&
                std::abs(signed_area(outline)) == static_cast<float>(bounds.width) * bounds.height;
            if (spans_cell && placed.tile->collision.size() <= 1 && placed.tile->collision_lines.empty()) {
                boxes.push_back(bounds.moved(corner));
            } else {
                body.outlines.push_back(to_world({figure.origin}, outline));
            }
        }
    }
    if (body.figures.empty()) place.fail("a seesaw layer needs at least one tile");
    for (const Rect box : merged_boxes(boxes)) {
        body.outlines.push_back(box_polygon(to_vec({box.x, box.y}), to_vec({box.width, box.height})));
    }
    return body;
}

}  // namespace rubble
