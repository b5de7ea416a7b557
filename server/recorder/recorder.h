#pragma once

#include <filesystem>
#include <memory>
#include <optional>
#include <span>
#include <string>

#include "common/recording/summary.h"
#include "server/recorder/output_file.h"
#include "server/recorder/recorder_options.h"
#include "server/sim/simulation.h"

namespace rubble {

/// What this build writes into its recordings.
Provenance own_provenance();

/// Writes one match to one file. A thread of its own compresses and writes, so that no call but the
/// constructor, wait() and the destructor touches the disk. Use it from one thread at a time.
class Recorder {
public:
    /// The simulation must be at tick 0. Throws an InputError that names the file if it cannot be created.
    Recorder(const std::filesystem::path& path, const Simulation& simulation, RecorderOptions options = {});
    /// Goes on with a file that ends with a whole segment.
    Recorder(OutputFile file, RecorderOptions options);
    Recorder(Recorder&&) noexcept;
    Recorder& operator=(Recorder&&) noexcept;
    /// Finishes and waits.
    ~Recorder();

    /// Call after each `simulation.step(commands)`. Does nothing once the recording has stopped.
    void record(const Simulation& simulation, std::span<const Command> commands);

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
