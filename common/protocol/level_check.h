#pragma once

#include <cstddef>
#include <cstdint>

#include "common/world/edit.h"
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
inline constexpr std::size_t max_anchors = 1'024;
inline constexpr std::size_t max_level_joints = 2'048;
inline constexpr std::size_t max_entity_kinds = 256;
inline constexpr std::size_t max_sprite_sheets = 256;
inline constexpr std::size_t max_sheet_clips = 64;
inline constexpr std::size_t max_display_items = 16;
inline constexpr int max_objects = 100'000;
inline constexpr std::size_t max_script_modules = 256;
/// All modules together.
inline constexpr std::size_t max_module_bytes = std::size_t{1} << 20;
inline constexpr int max_frame_duration_ms = 3'600'000;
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
inline constexpr std::int64_t max_level_frames = std::int64_t{1} << 18;
/// The areas of the shapes of every breakable cell.
inline constexpr std::int64_t max_level_breakable_pixels = std::int64_t{1} << 30;

/// The values that a file may give and a level may hold.
struct NumberRange {
    double low = 0;
    double high = 0;
};
inline constexpr NumberRange health_range{0, 1'000'000};
inline constexpr NumberRange hardness_range{0.25, 10'000};
inline constexpr NumberRange strength_range{min_strength_px, max_strength_px};
inline constexpr NumberRange friction_range{0, 10};
inline constexpr NumberRange bounce_range{0, 1};
inline constexpr NumberRange density_range{1.0 / 128, 100};
inline constexpr NumberRange gravity_scale_range{-10, 10};
inline constexpr NumberRange drag_range{0, 60};
inline constexpr NumberRange buoyancy_range{0, 10};
inline constexpr NumberRange force_range{0, 1e9};
inline constexpr NumberRange motor_speed_range{-3'600, 3'600};
inline constexpr NumberRange stiffness_range{0, 30};
inline constexpr NumberRange damping_range{0, 10};
inline constexpr NumberRange distance_range{0, 4 * max_coordinate_px};
inline constexpr NumberRange lower_limit_range{-max_coordinate_px, 0};
inline constexpr NumberRange upper_limit_range{0, max_coordinate_px};
inline constexpr NumberRange sprite_scale_range{1.0 / 64, 64};

/// Throws an InputError that names the place and the cause, unless:
/// - every count is within the limits above and those of limits.h;
/// - every float is finite, and every coordinate and size within max_coordinate_px;
/// - every index names something, every sprite lies within its picture, and `cells` fills `grid`;
/// - each picture's PNG header gives the size that the picture states (its pixels may still be damaged);
/// - `terrain` and `solid` cover one area, which holds `bounds`, and so do the other masks that it has;
/// - every body has parts, each of them usable, and every override names a setting and is in its range.
void check_level(const Level& level);

/// As for a level, but for what the numbers of pictures, materials and kinds name: only a world knows that.
void check_assets(const Assets& assets);

/// Throws InputError if a mask over this area would be past the limits. Call it before making the mask.
void check_mask_area(Rect area);

/// The level as above, the weapons, and the size of the rules and their modules.
void check_setup(const MatchSetup& setup);

}  // namespace rubble
