#pragma once

#include <list>
#include <optional>
#include <span>

#include "server/room/journal.h"

namespace rubble {

/// Records a room's matches, file after file. It only watches them, and never touches a disk itself.
class RoomRecorder {
public:
    RoomRecorder() = default;
    explicit RoomRecorder(RoomRecording plan) : plan_(std::move(plan)) {}

    /// For a room that is being made: it creates the file at once, or throws InputError.
    void begin_first(const Simulation& simulation);
    void begin_next(const Simulation& simulation);
    void go_on_with(Recorder recorder) { current_ = std::move(recorder); }

    /// Call after each step. A deserted match has nobody in it and nothing planned.
    void record(const Simulation& simulation, std::span<const Command> commands, bool is_deserted);
    void finish();

    /// Passes on the files' warnings, and lets go of those that are closed.
    void watch(Journal& journal);
    bool has_files_to_close() const { return !closing_.empty(); }
    void add_to(RoomStats& stats) const;

private:
    void close_file();

    RoomRecording plan_;
    std::optional<Recorder> current_;
    /// Set while a match goes on between two of its files.
    std::optional<RecordedSoFar> left_off_;
    Tick deserted_ticks_ = 0;
    std::list<Recorder> closing_;
};

}  // namespace rubble
