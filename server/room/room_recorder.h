#pragma once

#include <deque>
#include <map>
#include <optional>
#include <span>

#include "server/room/room_files.h"

namespace rubble {

/// All that a room puts on the disk: its recordings, its save, and in both its notes and undelivered reports.
///
/// A report becomes a note in the same segment as its tick, and is given to the host only once that segment
/// is synced. So a restart either plays the tick again, and nobody has heard of the report, or finds the
/// note, and gives the report again under the same id.
class RoomRecorder {
public:
    /// Takes the start's files and notes. `simulation` is the start's. Throws InputError.
    RoomRecorder(const RoomOptions& options, RoomStart& start, const Simulation& simulation,
                 Journal& journal);

    /// The `changes` to the notes reach only the new match's files.
    void begin_match(const Simulation& simulation, bool needs_checkpoint, const NoteChanges& changes,
                     Journal& journal);
    /// Call after each step. A deserted match has nobody in it and nothing planned.
    void record(const Simulation& simulation, std::span<const Command> commands, bool is_deserted,
                Duration cost, Journal& journal);
    /// Call after each step of the room, also when it has played no tick.
    void watch(const Simulation& simulation, Instant now, Journal& journal);
    /// Finishes the files: at once, or after up to a second in which the last reports can be forgotten.
    void stop(const Simulation& simulation);

    void set_note(const std::string& key, std::optional<std::string> value);
    const Notes& notes() const { return notes_; }
    std::vector<RulesReport> take_reports();
    void forget_report(const std::string& id);

    const std::string& match_id() const { return match_id_; }
    /// It has something to write, to try again or to close, or a report to give.
    bool is_busy() const;
    void add_to(RoomStats& stats) const;

private:
    struct HeldReport {
        RoomTick tick = 0;
        RulesReport report;
    };

    RoomMoment moment(const Simulation& simulation, std::span<const Command> commands = {}) const;
    void finish(const Simulation& simulation);
    bool writes_files() const { return recordings_ || save_; }
    bool has_busy_files() const;
    /// Nothing if no file is there to wait for.
    std::optional<RoomTick> synced_tick() const;
    void hold_new_reports(const Simulation& simulation, bool keep, Journal& journal);
    void hold_noted_reports();

    FileLabel label_;
    std::string match_id_;
    Notes notes_;
    RoomTick tick_ = 0;
    std::optional<RecordingSeries> recordings_;
    std::optional<SaveFile> save_;
    /// As it was at the last watch(), and at the last flush.
    RoomTick watched_tick_ = 0;
    RoomTick flushed_tick_ = 0;
    bool has_new_notes_ = false;
    bool is_stopped_ = false;
    std::optional<Instant> finish_at_;
    bool is_finished_ = false;

    std::deque<HeldReport> held_reports_;
    /// The number that the next report's note gets, by which a restart puts them in order.
    std::uint64_t report_number_ = 0;
    std::size_t noted_report_bytes_ = 0;
};

}  // namespace rubble
