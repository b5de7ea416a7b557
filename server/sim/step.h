#pragma once

#include <span>

#include "common/world/command.h"

namespace rubble {

struct MatchState;

/// Sets up the level as it was loaded, with everyone who has joined at a spawn and no points.
void begin_round(MatchState& match, std::uint32_t number);

/// One tick: the order in which the features act. A command that cannot apply does nothing.
void step_match(MatchState& match, std::span<const Command> commands);

}  // namespace rubble
