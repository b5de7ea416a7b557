#include "server/room/room_files.h"

#include <algorithm>
#include <utility>

namespace rubble {
namespace {

constexpr std::chrono::seconds write_retry_pause{2};

/// A match that nobody plays would fill a folder, so it is left out after this long.
constexpr Tick max_deserted_ticks = 60 * ticks_per_second;
/// While the disk has this many to finish, no further file is begun.
constexpr std::size_t max_closing_files = 8;
constexpr int checkpoints_per_file = 12;

/// Shorter than a recording's, which leaves a slow disk half of the second that a kill may cost.
constexpr Tick save_segment_ticks = 30;
constexpr std::uint64_t max_save_growth_bytes = std::uint64_t{64} << 20;
constexpr std::chrono::seconds max_replay_cost{1};
/// However dear its ticks are, a save is not written anew more often.
constexpr Tick min_early_checkpoint_ticks = 5 * ticks_per_second;

bool began_a_round(const Simulation& simulation) {
    return std::ranges::any_of(simulation.events(), [](const Event& event) {
        return event.type == EventType::round_started && event.amount > 1;
    });
}

}  // namespace

OpenFile::OpenFile(Recorder its_recorder, const RoomMoment& now)
    : recorder(std::move(its_recorder)), origin(now.tick - now.simulation.tick()), begun(now.tick) {}

void OpenFile::refresh(Journal& journal) {
    const std::optional<std::string> warning = recorder.take_warning();
    status = recorder.status();
    if (warning && !status.failure) journal.note(*warning, true);
    if (!first_bytes && status.written_tick) first_bytes = status.file_bytes;
}

void WriteHealth::observe(OpenFile& file, Instant now, Journal& journal) {
    file.refresh(journal);
    const WriteStatus& status = file.status;
    if (status.written_tick && file.origin + *status.written_tick > last_written_)
        set_last_sound_file(status.path, file.origin + *status.written_tick);
    if (!status.failure || std::exchange(file.is_failure_known, true)) return;
    if (!failure_) {
        ++journal.stats.failed_recordings;
        journal.note(*status.failure + (status.is_regular ? "; writing has failed, and will be tried again"
                                                          : "; the recording has stopped"),
                     true);
    }
    failure_ = status.failure;
    retry_at_ = now + write_retry_pause;
}

void WriteHealth::recover(const OpenFile& file, Journal& journal) {
    if (!failure_ || file.status.failure || !file.status.written_tick) return;
    failure_.reset();
    journal.note(fmt::format("{}: writing works again, from a new checkpoint at tick {}",
                             file.status.path.string(), file.begun - file.origin));
}

void WriteHealth::set_last_sound_file(const std::filesystem::path& path, RoomTick last_tick) {
    last_sound_file_ = path;
    last_written_ = last_tick;
}

RecordingTarget WriteHealth::noting_loss(RecordingTarget target, RoomTick now) const {
    if (!failure_ || last_sound_file_.empty()) return target;
    target.open = [open = std::move(target.open), path = last_sound_file_, ticks = now - last_written_] {
        note_unwritten_ticks(path, static_cast<std::uint64_t>(ticks));
        return open();
    };
    return target;
}

RecordingSeries::RecordingSeries(RoomRecording plan, Tick checkpoint_every,
                                 std::optional<ResumedFile> resumed, const RoomMoment& now)
    : plan_(std::move(plan)), checkpoint_every_(checkpoint_every) {
    // In a folder, each run has files of its own, so that none outgrows its share of the quota.
    if (!resumed || plan_.file_per_round) {
        open(plan_.next_file().opened(), now);
        return;
    }
    health_.set_last_sound_file(resumed->file.path(), now.tick);
    current_.emplace(Recorder(std::move(*resumed), now.simulation, {.checkpoint_every = checkpoint_every}),
                     now);
    flush();
}

void RecordingSeries::open(RecordingTarget target, const RoomMoment& now) {
    close();
    target.options.checkpoint_every = checkpoint_every_;
    max_file_bytes_ = target.options.max_file_bytes;
    is_round_over_ = false;
    current_.emplace(Recorder(health_.noting_loss(std::move(target), now.tick), now.simulation, now.label,
                              now.notes, now.commands),
                     now);
}

void RecordingSeries::close() {
    if (!current_) return;
    current_->recorder.finish();
    closing_.push_back(*std::exchange(current_, std::nullopt));
}

void RecordingSeries::begin_match(const RoomMoment& now) {
    deserted_ticks_ = 0;
    is_suspended_ = false;
    if (may_retry_) open(plan_.next_file(), now);
}

bool RecordingSeries::should_cut(const Simulation& simulation, RoomTick now) {
    if (!plan_.file_per_round || !current_) return false;
    is_round_over_ = is_round_over_ || began_a_round(simulation);
    if (closing_.size() >= max_closing_files) return false;
    const bool is_due = is_round_over_ || current_->growth_bytes() >= max_file_bytes_ / 4 ||
                        now - current_->begun >= RoomTick{checkpoints_per_file} * checkpoint_every_;
    // A file that begins with an inexact checkpoint cannot be verified from its start, so only the quota
    // forces one.
    return is_due && (current_->recorder.can_checkpoint_exactly(simulation) ||
                      current_->growth_bytes() >= max_file_bytes_ / 2);
}

void RecordingSeries::close_if_due(const RoomMoment& now, bool is_deserted) {
    deserted_ticks_ =
        is_deserted && now.commands.empty() ? std::min(deserted_ticks_, max_deserted_ticks) + 1 : 0;
    const bool was_suspended = is_suspended_;
    is_suspended_ = plan_.file_per_round && deserted_ticks_ > max_deserted_ticks && !health_.failure() &&
                    (!current_ || current_->recorder.can_checkpoint_exactly(now.simulation));
    needs_file_ = !is_suspended_ && (was_suspended || should_cut(now.simulation, now.tick));
    if (is_suspended_ || needs_file_) close();
}

void RecordingSeries::record(const RoomMoment& now) {
    if (needs_file_) {
        open(plan_.next_file(), now);
    } else if (current_) {
        current_->recorder.record(now.simulation, now.commands);
    }
}

void RecordingSeries::change_notes(const NoteChanges& changes) {
    if (current_) current_->recorder.change_notes(changes);
}

void RecordingSeries::flush() {
    if (current_) current_->recorder.flush(true);
}

void RecordingSeries::finish(const RoomMoment& now) {
    if (!current_ && health_.failure() && may_retry_) open(plan_.next_file(), now);
    may_retry_ = false;
    close();
}

void RecordingSeries::watch(const RoomMoment& now, Instant time, Journal& journal) {
    const auto observe = [&](OpenFile& file) {
        health_.observe(file, time, journal);
        if (file.status.synced_tick) synced_ = std::max(synced_, file.origin + *file.status.synced_tick);
        if (file.status.failure && !file.status.is_regular) may_retry_ = false;
    };
    closing_.remove_if([&](OpenFile& file) {
        observe(file);
        if (file.status.is_closed) journal.stats.recorded_bytes += file.status.file_bytes;
        return file.status.is_closed;
    });
    if (current_) {
        observe(*current_);
        health_.recover(*current_, journal);
        if (current_->status.failure) close();
    }
    if (!current_ && health_.failure() && may_retry_ && health_.may_try(time) &&
        closing_.size() < max_closing_files)
        open(plan_.next_file(), now);
}

std::optional<RoomTick> RecordingSeries::synced_tick() const {
    if (health_.failure() || (!current_ && closing_.empty())) return std::nullopt;
    return synced_;
}

bool RecordingSeries::is_busy() const {
    return !closing_.empty() || (current_ && current_->recorder.status().is_busy) ||
           (health_.failure() && may_retry_);
}

std::uint64_t RecordingSeries::open_bytes() const {
    std::uint64_t bytes = current_ ? current_->recorder.file_bytes() : 0;
    for (const OpenFile& file : closing_) bytes += file.recorder.file_bytes();
    return bytes;
}

SaveFile::SaveFile(std::filesystem::path path, Tick checkpoint_every, RoomStart& start, const RoomMoment& now)
    : path_(std::move(path)), checkpoint_every_(checkpoint_every), outdated_(std::move(start.outdated_save)) {
    if (start.was_resumed && (start.save || outdated_)) health_.set_last_sound_file(path_, now.tick);
    if (start.save) {
        current_.emplace(Recorder(std::move(*start.save), now.simulation, draft_target().options), now);
        // So that the ticks of the last run are synced before their reports are given again.
        current_->recorder.flush(true);
        return;
    }
    begin_draft(draft_target().opened(), now);
    draft_->recorder.wait_until_written();
}

RecordingTarget SaveFile::draft_target() const {
    return {[path = path_] { return OutputFile(path, OutputFile::Opening::draft); }, {.checkpoint_every = 0}};
}

void SaveFile::begin_draft(RecordingTarget target, const RoomMoment& now) {
    FileLabel label = now.label;
    label.is_save = true;
    draft_.emplace(Recorder(std::move(target), now.simulation, label, now.notes), now);
    replay_cost_ = Duration::zero();
    has_waited_ = false;
}

template <typename Action>
void SaveFile::for_each_live_recorder(Action action) {
    for (std::optional<OpenFile>* file : {&current_, &draft_}) {
        if (*file && !(*file)->is_outdated) action((*file)->recorder);
    }
}

void SaveFile::end_match() {
    flush();
    if (current_) current_->is_outdated = true;
    if (draft_) draft_->is_outdated = true;
}

void SaveFile::record(const RoomMoment& now, Duration cost) {
    if (replay_cost_) *replay_cost_ += cost;
    for_each_live_recorder([&](Recorder& recorder) {
        recorder.record(now.simulation, now.commands);
        if (now.simulation.tick() % save_segment_ticks == 0) recorder.flush(false);
    });
}

void SaveFile::change_notes(const NoteChanges& changes) {
    for_each_live_recorder([&](Recorder& recorder) { recorder.change_notes(changes); });
}

void SaveFile::flush() {
    for_each_live_recorder([](Recorder& recorder) { recorder.flush(true); });
}

void SaveFile::finish(const RoomMoment& now) {
    is_finished_ = true;
    for_each_live_recorder([&](Recorder& recorder) {
        if (recorder.last_checkpoint() != now.simulation.tick()) recorder.add_checkpoint(now.simulation);
    });
    if (current_) current_->recorder.finish();
    if (draft_) draft_->recorder.finish();
}

bool SaveFile::has_sound_file() const {
    return current_ && !current_->is_outdated && !current_->status.failure;
}

bool SaveFile::is_checkpoint_due(const Simulation& simulation) {
    if (current_->growth_bytes() > max_save_growth_bytes) return true;
    Tick interval = checkpoint_every_;
    if (replay_cost_ > max_replay_cost) interval = std::min(interval, min_early_checkpoint_ticks);
    Recorder& recorder = current_->recorder;
    // A restart has appended to the file, or a draft has failed.
    if (!replay_cost_) interval = 0;
    return recorder.is_checkpoint_due(simulation, checkpoint_every_) ||
           (simulation.tick() - recorder.last_checkpoint() >= interval &&
            recorder.can_checkpoint_exactly(simulation));
}

bool SaveFile::should_begin_draft(const Simulation& simulation, bool has_other_checkpoint, Instant time) {
    if (is_finished_) return !has_sound_file() && !std::exchange(has_had_last_try_, true);
    if (!health_.may_try(time)) return false;
    if (!has_sound_file()) return true;
    return is_checkpoint_due(simulation) && (!has_other_checkpoint || std::exchange(has_waited_, true));
}

void SaveFile::watch(const RoomMoment& now, bool has_other_checkpoint, Instant time, Journal& journal) {
    closing_.remove_if([](const OpenFile& file) { return file.recorder.status().is_closed; });
    if (current_) health_.observe(*current_, time, journal);
    if (draft_) health_.observe(*draft_, time, journal);
    if (draft_ && draft_->status.written_tick) {
        health_.recover(*draft_, journal);
        if (current_) closing_.emplace_back(std::move(*current_)).recorder.finish();
        current_ = std::exchange(draft_, std::nullopt);
        outdated_.reset();
    } else if (draft_ && draft_->status.is_closed) {
        draft_.reset();
        replay_cost_.reset();
    }
    // While there is a draft, a tick that only the old file has would be lost with the rename.
    if (draft_) return;
    if (current_ && current_->status.synced_tick)
        synced_ = std::max(synced_, current_->origin + *current_->status.synced_tick);

    if (!should_begin_draft(now.simulation, has_other_checkpoint, time)) return;
    begin_draft(has_sound_file() ? draft_target() : health_.noting_loss(draft_target(), now.tick), now);
    if (is_finished_) draft_->recorder.finish();
}

bool SaveFile::is_busy() const {
    if (draft_ || !closing_.empty()) return true;
    if (is_finished_)
        return (current_ && !current_->status.is_closed) || (!has_sound_file() && !has_had_last_try_);
    return !has_sound_file() || health_.failure() || current_->recorder.status().is_busy;
}

}  // namespace rubble
