#pragma once

#include <map>
#include <string>

#include "common/core/bytes.h"
#include "common/world/cue_table.h"

// Cues travel as records of what changed, which docs/protocol.md describes. A record gives a cue's JSON as
// splices into its last, so a bar that moves in a large panel costs a few bytes. Lists of records may be
// joined.
namespace rubble {

/// The records that turn `before` into `now`, by their viewer.
std::map<std::string, Bytes> cue_changes_by_viewer(const CueTable& before, const CueTable& now);

/// Every viewer's.
Bytes cue_changes(const CueTable& before, const CueTable& now);

/// Throws InputError.
void apply_cue_changes(ByteView records, CueTable& table);

}  // namespace rubble
