#pragma once

#include "common/world/tick_hashes.h"

namespace rubble {

struct MatchState;

namespace v1 {

/// The hashes that recordings of simulation revision 1 hold. They must never change.
TickHashes hash_match(const MatchState& match);
/// One of them, which later revisions add to.
std::uint64_t hash_round(const MatchState& match);

}  // namespace v1
}  // namespace rubble
