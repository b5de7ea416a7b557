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
    exit,
    command,
    signal,
    touch,
    untouch,
    before_fire,
    before_carve,
    before_hit,
    load,
    explosion,
    carve,
    collapse,
    arrive,
    generate,
    strain,
};

inline constexpr auto hook_names = std::to_array<std::string_view>(
    {"on_start",     "on_tick",  "on_end",      "on_join",        "on_leave",     "on_spawn",   "on_input",
     "on_fire",      "on_hit",   "on_death",    "on_tile_broken", "on_enter",     "on_exit",    "on_command",
     "on_signal",    "on_touch", "on_untouch",  "before_fire",    "before_carve", "before_hit", "on_load",
     "on_explosion", "on_carve", "on_collapse", "on_arrive",      "on_generate",  "on_strain"});

}  // namespace rubble
