#pragma once

#include <cstdint>
#include <string>

#include "common/core/time.h"

namespace rubble {

/// From this tick on, no player presses anything and the rules make no call. random_calls.lua has it too.
inline constexpr Tick calm_tick = 600;

/// The text of a scenario without `ticks`: a walled room with every feature in random places, random
/// settings, a timeline of random commands, and random_calls.lua as its rules.
std::string random_scenario(std::uint64_t seed);

}  // namespace rubble
