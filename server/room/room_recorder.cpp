#include "server/room/room_recorder.h"

#include <algorithm>
#include <utility>

#include <nlohmann/json.hpp>

#include "common/core/hash.h"
#include "common/core/text.h"

namespace rubble {
namespace {

constexpr std::string_view report_key_prefix = "room/report/";
/// Past this, a report is not kept for a restart, and those that are held for the disk are given at once.
constexpr std::size_t max_noted_report_bytes = std::size_t{16} << 20;
/// Rules that report in every tick cause no more syncs than one in this many ticks.
constexpr RoomTick min_ticks_between_flushes = 6;

constexpr std::chrono::seconds last_reports_patience{1};

std::string report_key(const std::string& id) {
    return std::string(report_key_prefix) + id;
}

std::string report_note(std::uint64_t number, const RulesReport& report) {
    return nlohmann::json::array({number, report.tick, report.round, report.name, report.level, report.json})
        .dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
}

/// With its number. Throws InputError.
std::pair<std::uint64_t, RulesReport> read_report_note(const std::string& id, const std::string& note) try {
    const nlohmann::json fields = nlohmann::json::parse(note);
    RulesReport report{fields.at(1), fields.at(2), fields.at(3), fields.at(5), id, fields.at(4)};
    // The host sends both as they are.
    if (printable(id) != id || !nlohmann::json::accept(report.json) ||
        report.json.find('\n') != std::string::npos)
        throw InputError("it is no line of JSON");
    return {fields.at(0), std::move(report)};
} catch (const std::exception& error) {
    throw InputError("the saved report {} is malformed: {}", printable(id), printable(error.what()));
}

}  // namespace

RoomRecorder::RoomRecorder(const RoomOptions& options, RoomStart& start, const Simulation& simulation,
                           Journal& journal)
    : label_(start.label), match_id_(hash_text(label_.match_id)), notes_(std::move(start.notes)) {
    hold_noted_reports();
    hold_new_reports(simulation, options.save || options.recording.next_file, journal);
    if (options.save) save_.emplace(*options.save, options.checkpoint_every, start, moment(simulation));
    if (options.recording.next_file)
        recordings_.emplace(options.recording, options.checkpoint_every, std::move(start.recording),
                            moment(simulation));
    has_new_notes_ = false;
}

RoomMoment RoomRecorder::moment(const Simulation& simulation, std::span<const Command> commands) const {
    return {simulation, commands, notes_, label_, tick_};
}

void RoomRecorder::begin_match(const Simulation& simulation, bool needs_checkpoint,
                               const NoteChanges& changes, Journal& journal) {
    if (save_) save_->end_match();
    if (recordings_) recordings_->end_match();
    ++tick_;
    label_.match_id = random_file_id();
    label_.needs_checkpoint = needs_checkpoint;
    match_id_ = hash_text(label_.match_id);
    for (const auto& [key, value] : changes) set_note(key, value);
    hold_new_reports(simulation, writes_files(), journal);
    if (recordings_) recordings_->begin_match(moment(simulation));
}

void RoomRecorder::record(const Simulation& simulation, std::span<const Command> commands, bool is_deserted,
                          Duration cost, Journal& journal) {
    ++tick_;
    if (recordings_) recordings_->close_if_due(moment(simulation, commands), is_deserted);
    hold_new_reports(simulation, writes_files(), journal);
    if (save_) save_->record(moment(simulation, commands), cost);
    if (recordings_) recordings_->record(moment(simulation, commands));
}

void RoomRecorder::watch(const Simulation& simulation, Instant now, Journal& journal) {
    if (!writes_files()) return;
    if (is_stopped_ && !is_finished_) {
        finish_at_ = finish_at_.value_or(now + last_reports_patience);
        if (noted_report_bytes_ == 0 || now >= *finish_at_) finish(simulation);
    }
    const bool stands_still = std::exchange(watched_tick_, tick_) == tick_;
    if (stands_still ? has_new_notes_ || flushed_tick_ != tick_
                     : has_new_notes_ && tick_ - flushed_tick_ >= min_ticks_between_flushes) {
        if (save_) save_->flush();
        if (recordings_) recordings_->flush();
        flushed_tick_ = tick_;
        has_new_notes_ = false;
    }
    if (recordings_) recordings_->watch(moment(simulation), now, journal);
    const bool has_other_checkpoint = recordings_ && recordings_->has_checkpoint_at(simulation.tick());
    if (save_) save_->watch(moment(simulation), has_other_checkpoint, now, journal);
}

void RoomRecorder::stop(const Simulation& simulation) {
    is_stopped_ = true;
    if (noted_report_bytes_ == 0 || !writes_files()) finish(simulation);
}

void RoomRecorder::finish(const Simulation& simulation) {
    is_finished_ = true;
    if (save_) save_->finish(moment(simulation));
    if (recordings_) recordings_->finish(moment(simulation));
}

void RoomRecorder::set_note(const std::string& key, std::optional<std::string> value) {
    const auto old = notes_.find(key);
    if (old == notes_.end() ? !value : value == old->second) return;
    if (value) {
        notes_[key] = *value;
    } else {
        notes_.erase(old);
    }
    const NoteChanges change{{key, std::move(value)}};
    if (save_) save_->change_notes(change);
    if (recordings_) recordings_->change_notes(change);
    has_new_notes_ = writes_files();
}

void RoomRecorder::hold_noted_reports() {
    std::multimap<std::uint64_t, RulesReport> by_number;
    for (const auto& [key, note] : notes_) {
        if (!key.starts_with(report_key_prefix)) continue;
        by_number.insert(read_report_note(key.substr(report_key_prefix.size()), note));
        noted_report_bytes_ += note.size();
    }
    for (auto& [number, report] : by_number) {
        held_reports_.push_back({tick_, std::move(report)});
        report_number_ = number + 1;
    }
}

void RoomRecorder::hold_new_reports(const Simulation& simulation, bool keep, Journal& journal) {
    int place = 0;
    for (RulesReport& report : std::exchange(journal.reports, {})) {
        report.id = fmt::format("{}-{}-{}", match_id_, report.tick, place++);
        report.level = simulation.setup().level->name;
        if (keep && noted_report_bytes_ < max_noted_report_bytes) {
            const std::string note = report_note(report_number_++, report);
            noted_report_bytes_ += note.size();
            set_note(report_key(report.id), note);
        }
        held_reports_.push_back({tick_, std::move(report)});
    }
}

std::optional<RoomTick> RoomRecorder::synced_tick() const {
    if (save_) return save_->synced_tick();
    return recordings_ ? recordings_->synced_tick() : std::nullopt;
}

std::vector<RulesReport> RoomRecorder::take_reports() {
    std::vector<RulesReport> reports;
    if (held_reports_.empty()) return reports;
    const bool gives_all =
        noted_report_bytes_ >= max_noted_report_bytes || (is_finished_ && !has_busy_files());
    const RoomTick last = gives_all ? tick_ : synced_tick().value_or(tick_);
    for (; !held_reports_.empty() && held_reports_.front().tick <= last; held_reports_.pop_front())
        reports.push_back(std::move(held_reports_.front().report));
    return reports;
}

void RoomRecorder::forget_report(const std::string& id) {
    const std::string key = report_key(id);
    if (const auto note = notes_.find(key); note != notes_.end()) noted_report_bytes_ -= note->second.size();
    set_note(key, std::nullopt);
}

bool RoomRecorder::has_busy_files() const {
    return (save_ && save_->is_busy()) || (recordings_ && recordings_->is_busy());
}

bool RoomRecorder::is_busy() const {
    if (has_busy_files()) return true;
    return writes_files() && !is_finished_ &&
           (is_stopped_ || has_new_notes_ || flushed_tick_ != tick_ || !held_reports_.empty());
}

void RoomRecorder::add_to(RoomStats& stats) const {
    if (recordings_) {
        stats.recorded_bytes += recordings_->open_bytes();
        stats.write_failure = recordings_->health().failure().value_or("");
    }
    if (save_) stats.write_failure = save_->health().failure().value_or(stats.write_failure);
    stats.unsaved_ticks =
        static_cast<std::uint64_t>(tick_ - std::max<RoomTick>(synced_tick().value_or(tick_), 0));
}

}  // namespace rubble
