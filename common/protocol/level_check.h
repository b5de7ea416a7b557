#pragma once

#include <cstddef>
#include <cstdint>

#include "common/world/limits.h"
#include "common/world/match_setup.h"

namespace rubble {

/// For the area that the level's masks cover.
inline constexpr int max_level_side_px = 32'768;
inline constexpr std::int64_t max_level_pixels = std::int64_t{1} << 27;

/// For a grid cell, and for a tile's box and masks.
inline constexpr int max_tile_side_px = 4'096;
inline constexpr std::size_t max_tile_kinds = 65'536;
inline constexpr std::size_t max_layers = 1'024;
inline constexpr std::size_t max_pictures = 8'192;
inline constexpr std::size_t max_spawns = 4'096;
inline constexpr std::size_t max_zones = 1'024;
/// For one outline or path.
inline constexpr std::size_t max_polygon_points = 16'384;
inline constexpr std::size_t max_body_parts = 4'096;
/// For the name of a level, a layer, an object or the rules.
inline constexpr std::size_t max_label_bytes = max_text_bytes;

/// These count over the whole level.
inline constexpr std::int64_t max_level_cells = std::int64_t{1} << 24;
inline constexpr std::int64_t max_level_picture_pixels = std::int64_t{1} << 28;
inline constexpr std::int64_t max_level_figures = 200'000;
inline constexpr std::int64_t max_level_parts = 65'536;
inline constexpr std::int64_t max_level_tile_chunks = std::int64_t{1} << 17;
/// The areas of the shapes of every breakable cell.
inline constexpr std::int64_t max_level_breakable_pixels = std::int64_t{1} << 30;

/// Throws an InputError that names the place and the cause, unless:
/// - every count is within the limits above and those of limits.h;
/// - every float is finite, and every coordinate and size within max_coordinate_px;
/// - every index names something, every sprite lies within its picture, and `cells` fills `grid`;
/// - each picture's PNG header gives the size that the picture states (its pixels may still be damaged);
/// - `terrain` and `solid` cover one area, which holds `bounds`;
/// - every body has parts, each of them usable, and every override names a setting and is in its range.
void check_level(const Level& level);

/// Throws InputError if a mask over this area would be past the limits. Call it before making the mask.
void check_mask_area(Rect area);

/// The level as above, the weapons and the rules' size.
void check_setup(const MatchSetup& setup);

}  // namespace rubble
