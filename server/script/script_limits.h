#pragma once

#include <cstddef>
#include <cstdint>

namespace rubble {

/// A step is one of Lua's instructions, or about as much work done on the script's behalf.
inline constexpr std::int64_t max_script_steps_per_tick = 1'000'000;
/// The first call of a tick to run out leaves the later ones a whole tick's steps, and any other this many.
inline constexpr std::int64_t script_steps_after_overruns = 100'000;

/// Of the values that a script can reach, as measure_variables() counts them.
inline constexpr std::size_t max_script_memory_bytes = 16 << 20;
inline constexpr std::size_t max_script_string_bytes = 64 << 10;
inline constexpr int max_script_call_depth = 20'000;

/// These guard the server against scripts that are written to waste what the limits above do not count: the
/// spare room in tables, and rebuilding them.
inline constexpr std::size_t max_script_heap_bytes = 128 << 20;
inline constexpr std::size_t max_script_block_bytes = 48 << 20;
inline constexpr std::size_t max_script_allocated_bytes_per_tick = 512 << 20;

inline constexpr int max_pattern_captures = 32;
inline constexpr int max_pattern_depth = 200;

}  // namespace rubble
