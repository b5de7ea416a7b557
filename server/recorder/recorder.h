#pragma once

#include <filesystem>
#include <functional>
#include <future>
#include <memory>
#include <optional>
#include <span>
#include <string>

#include "common/recording/recording_file.h"
#include "server/recorder/output_file.h"
#include "server/recorder/recorder_options.h"
#include "server/sim/simulation.h"

namespace rubble {

/// What this build writes into its recordings.
Provenance own_provenance();

/// A file to record to, which need not be open yet.
struct RecordingTarget {
    /// Called once, on any thread. Throws InputError.
    std::function<OutputFile()> open;
    RecorderOptions options;

    /// Opens it now, so that a failure is the caller's.
    RecordingTarget opened() const;
};

/// Where a recorder has left off, for the one that goes on with its match in another file.
struct RecordedSoFar {
    /// Ready once its thread has tried to open the file.
    std::shared_future<FileChain> files;
    Tick tick = 0;
    std::uint64_t hash = 0;
};

/// Writes a match, or a stretch of one, to one file. A thread of its own compresses, writes and syncs, so
/// that only wait() and the destructor wait for the disk. Use it from one thread at a time.
class Recorder {
public:
    /// The simulation must be at tick 0. Creates the file at once, or throws an InputError that names it.
    Recorder(const std::filesystem::path& path, const Simulation& simulation, RecorderOptions options = {});
    /// Its own thread opens the file, and a failure is a warning. Call record() next: at tick 0, or at any
    /// tick after `earlier`, if no command has come in between.
    Recorder(RecordingTarget target, const MatchSetup& setup, const std::optional<RecordedSoFar>& earlier,
             Tick first_tick);
    /// Appends to `recording`, which `file` has open and `simulation` has played to its end.
    Recorder(OutputFile file, const RecordingFile& recording, const Simulation& simulation,
             RecorderOptions options);
    Recorder(Recorder&&) noexcept;
    Recorder& operator=(Recorder&&) noexcept;
    /// Finishes and waits.
    ~Recorder();

    /// Call after each `simulation.step(commands)`. Does nothing once the recording has stopped.
    void record(const Simulation& simulation, std::span<const Command> commands);

    const RecordedSoFar& so_far() const;

    /// Marks the recording as whole, and returns at once.
    void finish();
    /// Whether the file is closed, so that wait() and the destructor would return at once.
    bool closed() const;
    /// Finishes, and waits until the file is closed. Returns whether all of the match is in it.
    bool wait();

    /// A line for the log, given once: the disk is slow, or the recording has stopped and why.
    std::optional<std::string> take_warning();
    /// Whether a full, failing or slow disk has stopped it. The file stays sound up to there.
    bool failed() const;
    std::uint64_t file_bytes() const;
    /// How many of them would outlive a power cut.
    std::uint64_t synced_bytes() const;

private:
    struct State;
    std::unique_ptr<State> state_;
};

struct Resumed {
    /// At the recording's last whole tick, with the players who were there and their last inputs.
    Simulation simulation;
    /// Appends to the same file.
    Recorder recorder;
};

}  // namespace rubble
