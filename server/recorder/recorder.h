#pragma once

#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>

#include "common/recording/recording_file.h"
#include "server/recorder/output_file.h"
#include "server/recorder/section_writer.h"
#include "server/sim/simulation.h"

namespace rubble {

/// What this build writes into its recordings.
Provenance own_provenance();

/// The whole of a file that has only the simulation's present tick.
Bytes checkpoint_file(const Simulation& simulation);

/// A file to record to, which need not be open yet.
struct RecordingTarget {
    /// Called once, on any thread. Throws InputError.
    std::function<OutputFile()> open;
    RecorderOptions options;

    /// Opens it now, so that a failure is the caller's.
    RecordingTarget opened() const;
};

/// A file that a resumed match goes on in.
struct ResumedFile {
    OutputFile file;
    /// Anything past these is a torn segment or an end section, and is cut off.
    std::uint64_t sound_bytes = 0;
    Tick last_checkpoint = 0;
};

/// Writes a stretch of a match to one file, starting with a checkpoint. The caller's thread only copies a
/// checkpoint; a thread of the recorder's encodes it, compresses, writes and syncs, so that only wait() and
/// the destructor wait for the disk. Use it from one thread at a time.
class Recorder {
public:
    /// Starts at the simulation's tick. Creates the file at once, or throws an InputError that names it.
    Recorder(const std::filesystem::path& path, const Simulation& simulation, RecorderOptions options = {},
             const FileLabel& label = {});
    /// The same, but its own thread opens the file, and a failure shows in status(). `commands` are those of
    /// the last step.
    Recorder(RecordingTarget target, const Simulation& simulation, const FileLabel& label, const Notes& notes,
             std::span<const Command> commands = {});
    /// Appends to a file whose last tick is the simulation's.
    Recorder(ResumedFile resumed, const Simulation& simulation, RecorderOptions options);
    Recorder(Recorder&&) noexcept;
    Recorder& operator=(Recorder&&) noexcept;
    /// Finishes and waits.
    ~Recorder();

    /// Call after each `simulation.step(commands)`. Does nothing once the recording has stopped.
    void record(const Simulation& simulation, std::span<const Command> commands);
    /// These reach the file together with the next tick, or with the last if flush() comes first.
    void change_notes(const NoteChanges& changes);
    /// Hands over the ticks and notes that it still holds, and returns at once.
    void flush(bool sync);

    /// Asks the simulation, which may have to walk all the rules' variables. So a no stands for half a
    /// second.
    bool can_checkpoint_exactly(const Simulation& simulation);
    /// Whether `interval` ticks have passed since the last checkpoint, or that one was inexact. A suspended
    /// coroutine puts the next off, by at most a minute.
    bool is_checkpoint_due(const Simulation& simulation, Tick interval);
    /// Adds one at the tick that was last recorded. record() does so at the options' interval.
    void add_checkpoint(const Simulation& simulation);
    Tick last_checkpoint() const;

    /// Marks the recording as whole, and returns at once.
    void finish();
    /// Finishes, and waits until the file is closed. Returns whether all of the match is in it.
    bool wait();
    /// Waits until what was handed over is in the file, or writing has failed.
    void wait_until_written();

    WriteStatus status() const;
    /// A line for the log, given once: the disk is slow, or the recording has stopped and why.
    std::optional<std::string> take_warning();
    bool failed() const;
    std::uint64_t file_bytes() const { return status().file_bytes; }

private:
    struct State;
    std::unique_ptr<State> state_;
};

}  // namespace rubble
