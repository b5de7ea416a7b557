#pragma once

#include <array>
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
    exit
};

inline constexpr std::array<std::string_view, 13> hook_names{
    "on_start", "on_tick", "on_end",   "on_join",        "on_leave", "on_spawn", "on_input",
    "on_fire",  "on_hit",  "on_death", "on_tile_broken", "on_enter", "on_exit"};

}  // namespace rubble
