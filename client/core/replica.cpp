#include "client/core/replica.h"

#include <algorithm>

#include "common/core/error.h"
#include "common/protocol/cue_codec.h"

namespace rubble {
namespace {

/// Past these, the oldest take effect before the picture reaches them.
constexpr std::size_t max_waiting_updates = 1024;
constexpr std::size_t max_waiting_ticks = 1024;

/// A longer gap between snapshots is an outage, which no delay should try to cover.
constexpr double max_covered_gap_ticks = 12;

}  // namespace

Replica::Replica(MatchSetup setup, const MatchStart& start, const Ground& ground)
    : setup_(std::move(setup)),
      epoch_(start.epoch),
      ground_(setup_, ground, start.status.changes.edit_count),
      bodies_(setup_, start.layout) {
    check(start.status);
    apply_status(start.status, status_);
    for (const AttributeChange& change : start.attributes) status_.attributes.apply(change);
    apply_cue_changes(start.cues, status_.cues);
    newest_cues_ = status_.cues;
}

void Replica::check(const Update& update) const {
    bodies_.checker().check_bodies(update.changes);
    ViewChecker::check_status(update.changes);
}

bool Replica::receive(Update update) {
    check(update);
    if (!update.ground.empty()) {
        ground_.skip_to({true, std::exchange(update.ground, {})}, update.changes.edit_count);
        awaits_repair_ = false;
    }
    if (!ground_.add(update.edits, update.changes.edit_count)) throw InputError("some edits were left out");
    const bool agrees = !update.checksum || ground_.agrees(update.changes.edit_count, *update.checksum);
    update.edits = {};
    updates_.push_back(std::move(update));
    return agrees;
}

void Replica::receive(AttributeUpdate update) {
    // They are read now, while a malformed one can still be refused.
    apply_cue_changes(std::exchange(update.cues, {}), newest_cues_);
    attribute_updates_.push_back({std::move(update), newest_cues_});
}

bool Replica::receive(const Snapshot& snapshot, Instant now) {
    if (!awaits_repair_) ground_.add(snapshot.header.edits, snapshot.header.edit_count);
    note_tick(snapshot.header, now);
    return bodies_.add(snapshot);
}

void Replica::receive(const Ground& repair) {
    ground_.repair(repair);
    awaits_repair_ = false;
}

void Replica::receive(Final last) {
    bodies_.checker().check(last.view);
    final_ = std::move(last);
}

void Replica::note_tick(const SnapshotHeader& header, Instant now) {
    if (edit_counts_.empty() || header.tick > newest_tick_) {
        // Until this moment, the picture could not have gone past the snapshot before.
        const double interval = double{ticks_per_second} / setup_.settings.network.snapshot_rate;
        const double gap = header.tick - newest_tick_;
        const bool covered = !edit_counts_.empty() && gap <= interval + max_covered_gap_ticks;
        clock_.observe(header.tick - (covered ? gap : interval) - local_ticks(now));
        newest_tick_ = header.tick;
    }
    edit_counts_.emplace(header.tick, header.edit_count);
    if (edit_counts_.size() > max_waiting_ticks) edit_counts_.erase(edit_counts_.begin());
}

void Replica::move_time(Instant now) {
    // No body is shown before the ground that it belongs on has come.
    const auto ready = std::find_if(edit_counts_.rbegin(), edit_counts_.rend(),
                                    [&](const auto& entry) { return entry.second <= ground_.edit_count(); });
    if (ready == edit_counts_.rend()) return;
    const double earliest = std::max<double>(time_.value_or(0), edit_counts_.begin()->first);
    time_ = std::max(earliest, std::min<double>(*clock_.read(now), ready->first));
    edit_counts_.erase(edit_counts_.begin(), std::prev(edit_counts_.upper_bound(static_cast<Tick>(*time_))));
    ground_.apply_up_to(edit_counts_.begin()->second);
    bodies_.show(*time_);
}

void Replica::advance(Instant now, std::deque<Event>& events) {
    if (final_) {
        time_ = final_->view.tick;
        ground_.apply_up_to(ground_.edit_count());
    } else {
        move_time(now);
    }
    while (!updates_.empty() &&
           (updates_.front().changes.tick <= time_ || updates_.size() > max_waiting_updates)) {
        Update& update = updates_.front();
        apply_status(update, status_);
        std::ranges::move(update.events, std::back_inserter(events));
        updates_.pop_front();
    }
    while (!attribute_updates_.empty() && (attribute_updates_.front().update.tick <= time_ ||
                                           attribute_updates_.size() > max_waiting_updates)) {
        for (const AttributeChange& change : attribute_updates_.front().update.changes)
            status_.attributes.apply(change);
        status_.cues = std::move(attribute_updates_.front().cues);
        attribute_updates_.pop_front();
    }
}

View Replica::view() const {
    if (final_) return final_->view;
    View view = bodies_.shown();
    view.tick = static_cast<Tick>(*time_);
    view.edit_count = edit_counts_.begin()->second;
    view.round = status_.round;
    view.values = status_.values;
    view.attributes = status_.attributes;
    view.cues = status_.cues;
    const std::vector<CharacterView> by_slot = std::exchange(view.characters, {});
    for (const CharacterView& listed : status_.characters) {
        const auto body = std::ranges::lower_bound(by_slot, listed.slot, {}, &CharacterView::slot);
        if (body != by_slot.end() && body->slot == listed.slot)
            view.characters.emplace_back(*body).name = listed.name;
    }
    return view;
}

const std::string& Replica::name_of(Slot slot) const {
    return std::ranges::find(status_.characters, slot, &CharacterView::slot)->name;
}

std::optional<Slot> Replica::slot_of(const std::string& name) const {
    const auto listed = std::ranges::find(status_.characters, name, &CharacterView::name);
    return listed == status_.characters.end() ? std::nullopt : std::optional(listed->slot);
}

}  // namespace rubble
