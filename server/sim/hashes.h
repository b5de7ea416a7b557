#pragma once

#include "common/world/tick_hashes.h"

namespace rubble {

struct MatchState;

/// Every field that clients are sent, by its table, and all the state behind them.
TickHashes hash_match(const MatchState& match);

}  // namespace rubble
