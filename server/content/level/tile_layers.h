#pragma once

#include "server/content/level/level_draft.h"

namespace rubble {

/// Makes the kind for a tile as a layer of this role uses it, and returns the value for its cells. `figure`
/// is the tile as drawn, from its cell's corner.
std::uint32_t add_tile_kind(LevelDraft& draft, const SourceTile& tile, const Figure& figure, Role role,
                            std::vector<Override> overrides, const Origin& place);

/// A tile as a tile layer shows it, from its cell's corner.
Figure figure_in_cell(const Level& level, const SourceTile& tile, Flips flips);

/// Makes the finished cells of a layer collide as its role says.
void add_cell_colliders(LevelDraft& draft, std::size_t layer_index, const Origin& place);

/// Adds a layer that shows one picture. A breakable one is cut into tiles along the grid.
void add_image_layer(LevelDraft& draft, Layer layer, const Sprite& picture, const Attributes& properties);

}  // namespace rubble
