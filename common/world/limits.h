#pragma once

#include <cstddef>
#include <cstdint>

#include "common/core/geometry.h"

// The bounds that the simulation, the protocol and the files all rely on.
namespace rubble {

/// Nothing is placed further than this from the origin, and what flies further is out of bounds.
inline constexpr int max_coordinate_px = 100'000;
inline constexpr int max_radius_px = 2'000;
inline constexpr int max_speed_px_per_s = 100'000;

/// Players, each of whom may control a character; and the characters that nobody controls.
inline constexpr std::size_t max_characters = 128;
inline constexpr std::size_t max_npcs = 1'024;
inline constexpr std::size_t max_name_bytes = 64;
inline constexpr int max_rewind_ticks = 15;
inline constexpr int max_teams = 8;
inline constexpr std::size_t max_seesaws = 256;
inline constexpr std::size_t max_props = 2'048;
inline constexpr std::size_t max_projectiles = 2'048;
inline constexpr std::size_t max_pieces = 1'024;
inline constexpr std::size_t max_added_zones = 256;
inline constexpr std::size_t max_joints = 2'048;
inline constexpr int max_blocks_per_side = 10;
inline constexpr int max_debris_blocks = 100'000;

/// Values that rules publish: how many, and the bytes of a key and of a text (a message's too).
inline constexpr std::size_t max_published_values = 64;
inline constexpr std::size_t max_key_bytes = 32;
inline constexpr std::size_t max_text_bytes = 200;
inline constexpr std::size_t max_script_bytes = 256 << 10;

/// Whether a point is within max_coordinate_px. One that is not a number is not.
template <typename Point>
constexpr bool within_reach(Point p) {
    return p.x >= -max_coordinate_px && p.x <= max_coordinate_px && p.y >= -max_coordinate_px &&
           p.y <= max_coordinate_px;
}

}  // namespace rubble
