#pragma once

#include <optional>
#include <string>

#include "common/recording/recording_file.h"
#include "server/recorder/progress.h"
#include "server/recorder/recorder.h"

// A recording is verified by simulating its inputs again beside its view track. The checkpoints cut it into
// stretches that do not depend on each other, so each can have a core. A recording of an earlier revision is
// simulated with today's code, in one stretch, and only what can be seen has to agree, since hashes are each
// revision's own.
namespace rubble {

enum class Answer : std::uint8_t {
    /// Up to its last whole block, if it was cut short.
    matched,
    diverged,
    /// A later simulation revision or another physics fingerprint made it, so it was not simulated. Or an
    /// earlier revision or a build with more commands made it, and what can be seen differs.
    other_build,
    /// It matched as far as it can be read, or was not simulated.
    damaged,
};

struct Verdict {
    Answer answer = Answer::matched;
    /// One line for people, without the file's name.
    std::string text;
    /// The tick that diverged, or else the last that matched.
    Tick tick = 0;
    /// Of a divergence: one of subsystem_names, or "view" if the hashes agree and the view track does not.
    std::string subsystem;
    /// Where the hashes of an earlier revision first differed, although what can be seen did not.
    std::optional<Tick> inexact_from;

    /// Where the replay stopped, if there was one.
    std::optional<Simulation> simulation;
};

/// Simulates the input track again, and compares every tick's hashes, view, edits and events with the
/// file's. Throws InputError if it has
/// nothing to start from, such as a file of format 2 without the earlier ones of its match, or its rules do
/// not compile.
Verdict verify_recording(const RecordingFile& file, const ReplayProgress& progress = {});

}  // namespace rubble
