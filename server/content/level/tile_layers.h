#pragma once

#include "server/content/level/level_draft.h"

namespace rubble {

/// What a layer or an object makes of a tile.
struct TileUse {
    Role role = Role::decoration;
    std::vector<Override> overrides;
    MaterialId material = 0;
    std::uint32_t gid = 0;
    bool operator==(const TileUse&) const = default;
};

/// Makes the kind for a tile in one use, and returns the value for its cells. `figure`
/// is the tile as drawn, from its cell's corner.
std::uint32_t add_tile_kind(LevelDraft& draft, const SourceTile& tile, const Figure& figure, TileUse use,
                            const Origin& place);

/// The Figure::animation of a figure that shows `tile`, which may be null.
std::uint32_t animation_of(LevelDraft& draft, const std::shared_ptr<const SourceTile>& tile,
                           const Origin& place);

/// A tile as a tile layer shows it, from its cell's corner.
Figure figure_in_cell(const Level& level, const SourceTile& tile, Flips flips);

/// Makes the finished cells of a layer collide as its role says.
void add_cell_colliders(LevelDraft& draft, std::size_t layer_index, const Origin& place);

/// Adds a layer that shows one picture. A breakable one is cut into tiles along the grid.
void add_image_layer(LevelDraft& draft, Layer layer, const Sprite& picture, const Attributes& properties);

}  // namespace rubble
