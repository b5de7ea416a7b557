#pragma once

#include <string>

#include "server/sim/characters/characters.h"

namespace rubble {

/// Sets up the level as it was loaded, with everyone who has joined at a spawn and no points.
void begin_round(Stage& stage, std::uint32_t number);

/// Starts the pause before the next round, unless it has started. An empty winner is a draw.
void end_round(Stage& stage, std::string winner);

/// A point for killing an opponent, and a point less for oneself or a team mate.
void score_kill(Stage& stage, Character& killer, const Character& victim);

/// Ends a round whose time or score is reached, and begins the next after the pause.
void step_round(Stage& stage);

std::uint64_t hash_round(const Stage& stage);

}  // namespace rubble
