#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <string_view>

namespace rubble {

enum class Hook : std::uint8_t {
    start,
    tick,
    end,
    join,
    leave,
    spawn,
    input,
    fire,
    hit,
    death,
    tile_broken,
    enter,
    exit,
    command,
    signal,
};

inline constexpr auto hook_names = std::to_array<std::string_view>(
    {"on_start", "on_tick", "on_end", "on_join", "on_leave", "on_spawn", "on_input", "on_fire", "on_hit",
     "on_death", "on_tile_broken", "on_enter", "on_exit", "on_command", "on_signal"});

/// Simulation revision 1 has only so many.
inline constexpr std::size_t first_revision_hooks = 13;

}  // namespace rubble
