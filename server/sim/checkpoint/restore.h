#pragma once

#include "server/sim/checkpoint/saved_match.h"

// The two ways from a checkpoint back to a match. Each takes a new MatchState that has its ground and nothing
// else, leaves the rules to the caller, and throws InputError.
namespace rubble {

Bytes save_caches(MatchState& match);
void restore_exactly(MatchState& match, const SavedMatch& saved);

/// Makes every body and joint anew, as the match's own setup has them, and puts it where it was.
void restore_world(MatchState& match, SavedMatch saved);

/// What both begin with: checks the view against the setup, and takes over the tick, the round, the counters,
/// the published values and the attributes.
void restore_status(MatchState& match, const SavedMatch& saved);
/// The characters are not yet in the table of bodies.
void restore_players(MatchState& match, const SavedMatch& saved);
void restore_projectiles(MatchState& match, const SavedMatch& saved);

}  // namespace rubble
