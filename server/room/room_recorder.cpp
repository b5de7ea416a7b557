#include "server/room/room_recorder.h"

#include <algorithm>
#include <utility>

namespace rubble {
namespace {

/// A match that nobody plays would fill a folder. Its seed gives those ticks again, so they can be left out.
constexpr Tick max_deserted_ticks = 60 * ticks_per_second;

/// While the disk has this many to finish, a new round stays in the present file.
constexpr std::size_t max_closing_files = 8;

bool began_a_round(const Simulation& simulation) {
    return std::ranges::any_of(simulation.events(), [](const Event& event) {
        return event.type == EventType::round_started && event.amount > 1;
    });
}

void add_recording(const Recorder& recorder, RoomStats& stats) {
    stats.recorded_bytes += recorder.file_bytes();
    stats.failed_recordings += recorder.failed() ? 1 : 0;
}

}  // namespace

void RoomRecorder::begin_first(const Simulation& simulation) {
    if (!plan_.next_file) return;
    current_.emplace(plan_.next_file().opened(), simulation.setup(), std::nullopt, 0).record(simulation, {});
}

void RoomRecorder::begin_next(const Simulation& simulation) {
    finish();
    if (!plan_.next_file) return;
    current_.emplace(plan_.next_file(), simulation.setup(), std::nullopt, 0).record(simulation, {});
}

void RoomRecorder::record(const Simulation& simulation, std::span<const Command> commands, bool is_deserted) {
    deserted_ticks_ = is_deserted && commands.empty() ? std::min(deserted_ticks_, max_deserted_ticks) + 1 : 0;
    const bool rests = deserted_ticks_ > max_deserted_ticks;
    if (plan_.file_per_round && current_ &&
        (rests || (began_a_round(simulation) && closing_.size() < max_closing_files))) {
        left_off_ = current_->so_far();
        close_file();
    }
    if (left_off_ && !rests) {
        current_.emplace(plan_.next_file(), simulation.setup(), std::exchange(left_off_, std::nullopt),
                         simulation.tick());
    }
    if (current_) current_->record(simulation, commands);
}

void RoomRecorder::finish() {
    if (current_) close_file();
    left_off_.reset();
    deserted_ticks_ = 0;
}

void RoomRecorder::close_file() {
    current_->finish();
    closing_.push_back(*std::exchange(current_, std::nullopt));
}

void RoomRecorder::watch(Journal& journal) {
    const auto pass_on_warning = [&](Recorder& recorder) {
        if (const std::optional<std::string> warning = recorder.take_warning()) journal.note(*warning, true);
    };
    if (current_) pass_on_warning(*current_);
    closing_.remove_if([&](Recorder& recorder) {
        const bool closed = recorder.closed();
        pass_on_warning(recorder);
        if (closed) add_recording(recorder, journal.stats);
        return closed;
    });
}

void RoomRecorder::add_to(RoomStats& stats) const {
    if (current_) add_recording(*current_, stats);
    for (const Recorder& recorder : closing_) add_recording(recorder, stats);
}

}  // namespace rubble
