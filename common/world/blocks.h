#pragma once

#include <vector>

#include "common/core/time.h"
#include "common/world/level.h"

// How a tile divides into blocks, and how they fade. The server makes blocks by it; clients draw by it.
namespace rubble {

/// The debris settings of each of the level's tile kinds, with its overrides applied.
std::vector<DebrisSettings> debris_settings_by_kind(const Level& level, const Settings& settings);

/// Where a part was drawn, from its cell's top left corner. The parts cover the tile's box exactly.
Rect part_box(const TileKind& tile, int blocks_per_side, int part);

/// The rectangle of the tile's picture that a part shows, with the tile's flips still to be applied.
Rect part_source(const TileKind& tile, int blocks_per_side, int part);

/// The age at which blocks are gone.
Tick block_lifespan(const DebrisSettings& settings);

/// From 1 down to 0.
float block_alpha(const DebrisSettings& settings, double age_ticks);

}  // namespace rubble
