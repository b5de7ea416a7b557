#pragma once

#include <list>
#include <optional>
#include <span>

#include "server/room/room_start.h"

// The two kinds of file that a room writes. Both only watch the match, and leave the disk to their
// recorders' threads. After a failure each tries again every two seconds, in a new file with a new
// checkpoint. Every try first notes in the last sound file how many ticks that lacks, so that a restart can
// say how much was lost.
namespace rubble {

/// The room's own count of ticks, which unlike a match's goes on through a change of level.
using RoomTick = std::int64_t;

/// All that a new file needs of the room as it is now.
struct RoomMoment {
    const Simulation& simulation;
    /// Those of the step that has just been played, if any.
    std::span<const Command> commands;
    const Notes& notes;
    FileLabel label;
    RoomTick tick = 0;
};

/// A recorder, and what its thread last told.
struct OpenFile {
    OpenFile(Recorder its_recorder, const RoomMoment& now);

    /// Fetches the status, and passes on the warning of a slow disk.
    void refresh(Journal& journal);
    /// Since it was first seen to have a tick.
    std::uint64_t growth_bytes() const { return status.file_bytes - first_bytes.value_or(status.file_bytes); }

    Recorder recorder;
    /// When its match was at tick 0.
    RoomTick origin;
    RoomTick begun;
    WriteStatus status;
    std::optional<std::uint64_t> first_bytes;
    bool is_failure_known = false;
    /// The room has gone on to another match.
    bool is_outdated = false;
};

/// Whether writing fails, and when to try again. It logs the start and the end of each spell of failures.
class WriteHealth {
public:
    /// Takes in a file's status: its failure, and how far it reaches.
    void observe(OpenFile& file, Instant now, Journal& journal);
    void recover(const OpenFile& file, Journal& journal);
    void set_last_sound_file(const std::filesystem::path& path, RoomTick last_tick);

    const std::optional<std::string>& failure() const { return failure_; }
    bool may_try(Instant now) const { return !failure_ || now >= retry_at_; }
    /// A target that notes the loss up to `now` before it opens.
    RecordingTarget noting_loss(RecordingTarget target, RoomTick now) const;

private:
    std::optional<std::string> failure_;
    Instant retry_at_;
    std::filesystem::path last_sound_file_;
    RoomTick last_written_ = -1;
};

/// Records a room's matches, file after file.
class RecordingSeries {
public:
    /// Appends to `resumed`, or creates the first file at once. Throws InputError.
    RecordingSeries(RoomRecording plan, Tick checkpoint_every, std::optional<ResumedFile> resumed,
                    const RoomMoment& now);

    void end_match() { close(); }
    void begin_match(const RoomMoment& now);
    /// Call these two after each step, and change the step's notes in between, so that they reach no file
    /// that lacks its tick. A deserted match has nobody in it and nothing planned.
    void close_if_due(const RoomMoment& now, bool is_deserted);
    void record(const RoomMoment& now);
    /// Sends all that is held to the disk, to be synced at once.
    void flush();
    void change_notes(const NoteChanges& changes);
    void finish(const RoomMoment& now);
    /// Call after each step of the room, also when it played no tick.
    void watch(const RoomMoment& now, Instant time, Journal& journal);

    /// Nothing while no file is being written, or writing fails.
    std::optional<RoomTick> synced_tick() const;
    bool has_checkpoint_at(Tick tick) const {
        return current_ && current_->recorder.last_checkpoint() == tick;
    }
    bool is_busy() const;
    const WriteHealth& health() const { return health_; }
    std::uint64_t open_bytes() const;

private:
    bool should_cut(const Simulation& simulation, RoomTick now);
    void open(RecordingTarget target, const RoomMoment& now);
    void close();

    RoomRecording plan_;
    Tick checkpoint_every_;
    std::uint64_t max_file_bytes_ = UINT64_MAX;
    std::optional<OpenFile> current_;
    std::list<OpenFile> closing_;
    WriteHealth health_;
    RoomTick synced_ = -1;
    Tick deserted_ticks_ = 0;
    /// The match is deserted, and has no file.
    bool is_suspended_ = false;
    bool needs_file_ = false;
    bool is_round_over_ = false;
    /// False after finish(), and after a pipe or a device has failed.
    bool may_retry_ = true;
};

/// Keeps a room's match in one file of bounded size: a checkpoint, and the ticks since. At each new
/// checkpoint a draft begins beside it. Both get every tick until the draft is synced and renamed into
/// place, so a kill at any moment finds one sound file that is under a second old.
class SaveFile {
public:
    /// Returns once the match is in the file. Throws InputError if that cannot be opened.
    SaveFile(std::filesystem::path path, Tick checkpoint_every, RoomStart& start, const RoomMoment& now);

    /// The next watch() begins a draft of the match that follows.
    void end_match();
    /// `cost` is the time that the step took, which a restart would take again.
    void record(const RoomMoment& now, Duration cost);
    /// Sends all that is held to the disk, to be synced at once.
    void flush();
    void change_notes(const NoteChanges& changes);
    /// Adds a last checkpoint, so that a restart has nothing to simulate.
    void finish(const RoomMoment& now);
    /// Call after each step of the room. If the tick `has_other_checkpoint`, the save's waits for the next.
    void watch(const RoomMoment& now, bool has_other_checkpoint, Instant time, Journal& journal);

    RoomTick synced_tick() const { return synced_; }
    bool is_busy() const;
    const WriteHealth& health() const { return health_; }

private:
    template <typename Action>
    void for_each_live_recorder(Action action);
    bool has_sound_file() const;
    bool is_checkpoint_due(const Simulation& simulation);
    bool should_begin_draft(const Simulation& simulation, bool has_other_checkpoint, Instant time);
    RecordingTarget draft_target() const;
    void begin_draft(RecordingTarget target, const RoomMoment& now);

    std::filesystem::path path_;
    Tick checkpoint_every_;
    /// Either of these two holds the lock on the file at `path_`.
    std::optional<OutputFile> outdated_;
    std::optional<OpenFile> current_;
    std::optional<OpenFile> draft_;
    std::list<OpenFile> closing_;
    WriteHealth health_;
    RoomTick synced_ = -1;
    /// What a restart would have to simulate. Unknown for the ticks of an earlier run.
    std::optional<Duration> replay_cost_;
    bool has_waited_ = false;
    bool is_finished_ = false;
    bool has_had_last_try_ = false;
};

}  // namespace rubble
