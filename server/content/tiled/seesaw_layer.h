#pragma once

#include "server/content/level/bodies.h"
#include "server/content/tiled/cell_data.h"
#include "server/content/tiled/tilesets.h"

namespace rubble {

/// All the tiles of a layer as one body. Tiles that fill their cells are merged into few large boxes, so that
/// nothing snags on their seams.
BodySource body_of_tiles(LevelDraft& draft, const Layer& layer, const CellData& cells,
                         const TilesetList& tilesets, const Origin& place);

}  // namespace rubble
