#pragma once

#include "common/world/command.h"
#include "server/sim/entities/event_log.h"

namespace rubble {

/// Shows everyone the text of a `say` command, with or without rules. Any other command does nothing.
void chat(EventLog& events, const PlayerCommand& command);

}  // namespace rubble
