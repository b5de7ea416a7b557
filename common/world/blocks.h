#pragma once

#include <algorithm>
#include <vector>

#include "common/core/time.h"
#include "common/world/level.h"

// How a tile divides into blocks, and how they fade. The server makes blocks by it; clients draw by it.
namespace rubble {

class World;
struct BurstView;

/// The debris settings of each of the level's tile kinds, with its overrides applied, and then those of
/// crumbs.
std::vector<DebrisSettings> debris_settings_by_kind(const Level& level, const Settings& settings);

/// A burst's entry in those settings, or in a list made from them.
template <typename List>
const auto& debris_of(const List& by_kind, std::uint32_t tile_kind) {
    return by_kind[std::min<std::size_t>(tile_kind, by_kind.size() - 1)];
}

// Terrain crumbles as if its picture were cut into square tiles, in reading order from the corner of its
// mask. A burst of such crumbs has a tile kind that is numbered on from the level's own.
inline constexpr int crumb_square_px = 32;
inline constexpr int crumbs_per_side = 8;
inline constexpr int crumb_px = crumb_square_px / crumbs_per_side;

inline bool is_crumb_kind(const Level& level, std::uint32_t tile_kind) {
    return tile_kind >= level.tile_kinds.size();
}
/// For a pixel of the terrain's mask.
std::uint32_t crumb_kind_at(const Level& level, Pixel pixel);
/// Tile kinds and crumb kinds together.
std::size_t burst_kind_count(const Level& level);
/// The square of the level that a kind of crumbs is cut from.
Rect crumb_square(const Level& level, std::uint32_t tile_kind);
/// The rectangle of the level whose terrain a crumb shows.
Rect crumb_source(const Level& level, std::uint32_t tile_kind, int part);

/// Where a part was drawn, from its cell's top left corner. The parts cover the tile's box exactly.
Rect part_box(const TileKind& tile, int blocks_per_side, int part);

/// The rectangle of the tile's picture that a part shows, with the tile's flips still to be applied.
Rect part_source(const TileKind& tile, int blocks_per_side, int part);

/// Crumbs of a loose material are grains, which settle as soon as they sleep.
DebrisSettings grain_settings(DebrisSettings crumbs);

/// The age at which blocks start to fade, or to settle.
Tick block_prime(const DebrisSettings& settings);
/// The age at which blocks are gone. Those that settle last a minute longer, in case they cannot.
Tick block_lifespan(const DebrisSettings& settings);

/// From 1 down to 0.
float block_alpha(const DebrisSettings& settings, double age_ticks);
/// The same at a time, for a block that may be a grain.
float block_alpha(const World& world, const DebrisSettings& settings, const BurstView& burst, int part,
                  double time_ticks);

}  // namespace rubble
