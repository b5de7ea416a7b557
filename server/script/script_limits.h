#pragma once

#include <cstddef>
#include <cstdint>

namespace rubble {

/// A step is one of Lua's instructions, or about as much work done on the script's behalf.
inline constexpr std::int64_t max_script_steps_per_tick = 1'000'000;

inline constexpr std::size_t max_script_memory_bytes = 16 << 20;
inline constexpr std::size_t max_script_string_bytes = 64 << 10;
/// For a table's slots and for a call stack. It bounds how much one instruction can have to go through.
inline constexpr std::size_t max_script_block_bytes = 1 << 20;

inline constexpr int max_pattern_captures = 32;
inline constexpr int max_pattern_depth = 200;

}  // namespace rubble
