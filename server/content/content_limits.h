#pragma once

#include <cstddef>
#include <cstdint>

// The bounds on what is read. Those on what a level may hold are in common/protocol/level_check.h.
namespace rubble {

/// One scenario, map, tileset or template.
inline constexpr std::size_t max_document_bytes = std::size_t{64} << 20;
/// All the files of one scenario together, pictures included.
inline constexpr std::size_t max_content_bytes = std::size_t{240} << 20;

inline constexpr int max_nesting = 32;
/// In one Tiled document. A layer's cells count as neither.
inline constexpr std::size_t max_elements = 250'000;
inline constexpr std::size_t max_document_attributes = 1'000'000;
/// Every tag of one XML document, which has one for each cell in the oldest layer format.
inline constexpr std::size_t max_xml_tags = 1'500'000;
/// Of one element, object or table.
inline constexpr std::size_t max_keys = 256;

inline constexpr std::size_t max_timeline_entries = 1'000'000;
/// In the rest of a scenario, counted by the punctuation that comes with each.
inline constexpr std::size_t max_scenario_values = 200'000;
inline constexpr std::size_t max_tilesets = 1'024;
/// Of those that rules may place.
inline constexpr std::size_t max_unused_tiles = 16'384;
inline constexpr std::size_t max_templates = 1'024;
/// A scenario and all that it includes.
inline constexpr std::size_t max_scenario_files = 32;
/// What the rules can read of objects' properties, each counted with 64 bytes more.
inline constexpr std::int64_t max_property_bytes = std::int64_t{32} << 20;
/// Of a polygon that becomes a seesaw, a crate or an enemy.
inline constexpr std::size_t max_body_corners = 256;
inline constexpr std::int64_t max_level_points = 2'000'000;

/// Bounds the time that turning shapes and pictures into colliders takes. A step is about one pixel sampled.
inline constexpr std::int64_t max_raster_steps = std::int64_t{1} << 29;

}  // namespace rubble
