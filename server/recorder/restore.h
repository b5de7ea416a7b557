#pragma once

#include <optional>
#include <string>
#include <vector>

#include "common/recording/recording_file.h"
#include "server/content/scenario.h"
#include "server/recorder/progress.h"
#include "server/sim/simulation.h"

// From a file back to a running match. There are three ways, and the best that applies is taken:
//
// 1. This build made the file, and the setup is unchanged. The last exact checkpoint is loaded and the
//    inputs since are simulated, which gives the hashes of a match that never stopped.
// 2. The setup has changed. The match is first brought back as in 1, under the file's own setup, so that
//    `rubble.state` is that of the last tick. Its world then goes on under the new setup.
// 3. Another build made the file, or it has no usable exact checkpoint, so its inputs cannot be trusted to
// give the
//    same match. The world is that of a checkpoint at the very tick, as a clean stop leaves in a save, or
//    else that of the view track, with the `rubble.state` of the checkpoint before.
namespace rubble {

/// Whether this build gives the hashes that the file's maker did.
bool is_own_build(const Provenance& provenance);

/// The last exact checkpoint at or before `tick` that this build can go on from.
std::optional<StoredCheckpoint> exact_checkpoint_for(const RecordingFile& file, Tick tick);

/// Throws an InputError that says where in the file the checkpoint lies.
Simulation load_checkpoint(const RecordingFile& file, const StoredCheckpoint& checkpoint,
                           const MatchSetup& setup, Restore mode);

struct Restored {
    Simulation simulation;
    /// It goes on as if it had never stopped.
    bool is_exact = false;
    /// If not, printable lines that say why.
    std::vector<std::string> remarks;
    /// An exact checkpoint of this build's could be loaded only as a world, so something is wrong with it.
    bool is_salvaged = false;
};

/// The file's match at one of its ticks, under `setup` but with the file's seed. The level must pass
/// how_level_differs(). Throws an InputError that names the file.
Restored restore_match(const RecordingFile& file, Tick tick, MatchSetup setup,
                       const ReplayProgress& progress = {});

/// Why a world that was played on one level does not fit another, such as "its size differs". Nothing if they
/// differ at most in what a world does not refer to, such as art, spawns, zones and kinds.
std::optional<std::string> how_level_differs(const Level& saved, const Level& now);

/// A scenario's match at tick 0, or else at its checkpoint. Throws InputError.
Restored begin_scenario(const Scenario& scenario);

}  // namespace rubble
