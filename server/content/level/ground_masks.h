#pragma once

#include "server/content/level/level_draft.h"

namespace rubble {

/// Turns the draft's colliders into the level's masks of terrain, solids, platforms and materials.
void build_masks(LevelDraft& draft);

/// Those masks together, with the breakable tiles.
Mask all_ground(const Level& level);

/// Calls visit(cell, corner) for each cell that has a tile.
template <typename Visit>
void for_each_tile(const Level& level, const Layer& layer, Visit visit) {
    for (int row = layer.grid.y; row < layer.grid.bottom(); ++row) {
        for (int column = layer.grid.x; column < layer.grid.right(); ++column) {
            const std::uint32_t cell = layer.cells[layer.cell_index({column, row})];
            if (cell != 0) visit(cell, level.cell_corner(layer, {column, row}));
        }
    }
}

}  // namespace rubble
