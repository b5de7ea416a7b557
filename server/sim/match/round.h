#pragma once

#include <map>
#include <span>
#include <string>

#include "common/world/settings.h"
#include "server/sim/characters/character.h"
#include "server/sim/entities/event_log.h"

namespace rubble {

struct RoundContext {
    const Settings& settings;
    Tick tick;
    RoundView& round;
    std::map<std::string, PublishedValue>& values;
    EventLog& events;
};

/// Starts a round's clock, with no points for any team.
void open_round(const RoundContext& context, std::uint32_t number);

/// Starts the pause before the next round, unless it has started. An empty winner is a draw.
void end_round(const RoundContext& context, std::string winner);

/// A point for killing an opponent, and a point less for oneself or a team mate.
void score_kill(RoundView& round, Player& killer, const Player& victim);

/// Ends a round whose time or score is reached. True when the pause after it is over.
bool step_round(const RoundContext& context, std::span<const Player> players);

}  // namespace rubble
