#include "server/replication/snapshot_feed.h"

#include <algorithm>

namespace rubble {
namespace {

/// An ack that takes longer is ignored, and its groups are sent again.
constexpr Tick max_ack_ticks = 300;
constexpr std::size_t max_unacked_messages = 2048;

/// A client that has yet to learn of this many groups' ends is told of no new ones.
constexpr std::size_t max_unconfirmed_ends = 4096;

/// Far above any priority that waiting can earn.
constexpr double characters_first = 1e12;
constexpr double ends_next = 1e9;

constexpr std::size_t message_overhead_bytes = usual_overhead_bytes + snapshot_header_bytes;

/// An estimate for the budget. Any error is charged to the next snapshot.
constexpr std::size_t usual_group_head_bytes(Encoding encoding) {
    return encoding == Encoding::plain ? 24 : 3;
}

}  // namespace

double SnapshotFeed::Entry::priority(const Interest& interest, Tick now) const {
    if (track == nullptr) return ends_next;
    if (interest.own_slot && key == group_of(GroupKind::characters, *interest.own_slot))
        return 2 * characters_first;
    // Priority grows with the wait, so that nothing is left out for good. It grows faster for what the client
    // has never had, since an absence shows more than a late move does.
    constexpr double near_px = 200;
    const Tick waited = sent_at ? now - *sent_at : now - track->known_since() + 8;
    const double weight = (is_debris(key.kind) ? 1 : 16) * (acked.has_since(0) ? 1 : 4);
    const double urge = weight * waited / (near_px + length(to_vec(track->centre - interest.focus)));
    return key.kind == GroupKind::characters ? characters_first + urge : urge;
}

bool SnapshotFeed::Entry::follow(GroupHistory::Track& its_track, const Interest& interest, Tick now) {
    if (interest.area) {
        const Members members = interest.area->members_seen(its_track.places, track == nullptr ? 0 : seen);
        // The scores of characters out of sight are still told, and a seesaw stays as it was last seen.
        const bool stays = key.kind == GroupKind::characters || key.kind == GroupKind::seesaws;
        if (members == 0 && !stays) return false;
        if (track == nullptr) relevant_since = now;
        see(members, now);
    }
    track = &its_track;
    return true;
}

bool SnapshotFeed::Entry::is_due(const Interest& interest) const {
    // Characters go even when they stand still, since that confirms a prediction.
    if (key.kind == GroupKind::characters && seen != 0) return true;
    if (key.kind == GroupKind::seesaws && seen == 0) return false;
    if (!interest.area) return !acked.has_since(track->changed_at());
    return !acked.has_since(std::max({track->places.changed_at(seen), seen_since, relevant_since}));
}

std::vector<SnapshotFeed::Entry*> SnapshotFeed::due_groups(GroupHistory& history, const Interest& interest) {
    std::vector<Entry> merged;
    merged.reserve(entries_.size() + 8);
    std::size_t unconfirmed_ends = 0;
    auto old = entries_.begin();
    const auto note_gone = [&](Entry& entry) {
        if (!entry.sent_at || entry.acked.has_since(*entry.sent_at + 1)) return;
        merged.emplace_back(std::move(entry)).track = nullptr;
        ++unconfirmed_ends;
    };
    for (GroupHistory::Track& track : history.tracks()) {
        while (old != entries_.end() && old->key < track.key) note_gone(*old++);
        Entry entry =
            old != entries_.end() && old->key == track.key ? std::move(*old++) : Entry{{}, track.key};
        if (entry.follow(track, interest, history.tick())) {
            merged.push_back(std::move(entry));
        } else {
            note_gone(entry);
        }
    }
    std::for_each(old, entries_.end(), note_gone);
    entries_ = std::move(merged);

    std::vector<Entry*> due;
    due.reserve(entries_.size());
    for (Entry& entry : entries_) {
        const bool may_begin =
            unconfirmed_ends < max_unconfirmed_ends || entry.key.kind == GroupKind::characters;
        if (entry.track == nullptr || ((entry.sent_at || may_begin) && entry.is_due(interest)))
            due.push_back(&entry);
    }
    return due;
}

std::vector<GroupRecord> SnapshotFeed::take(GroupHistory& history, std::span<Entry* const> groups,
                                            std::int64_t room) const {
    std::vector<GroupRecord> taken;
    taken.reserve(groups.size());
    for (const Entry* entry : groups) {
        const GroupRecord group = entry->track == nullptr ? history.encode_gone(encoding_, entry->key)
                                                          : history.encode(encoding_, *entry->track, *entry);
        const std::size_t bytes = group.bytes.size() + usual_group_head_bytes(encoding_);
        room -= bytes + bytes * message_overhead_bytes / max_unreliable_bytes;
        const bool goes_anyway = taken.empty() && group.key.kind == GroupKind::characters;
        // Stopping here, and not looking for a smaller group, lets the budget build up for a large one.
        if (room < 0 && !goes_anyway) break;
        taken.push_back(group);
    }
    return taken;
}

std::vector<GroupRecord> SnapshotFeed::choose(GroupHistory& history, const Interest& interest,
                                              std::int64_t room) {
    std::vector<Entry*> due = due_groups(history, interest);
    std::vector<GroupRecord> chosen;
    // As a rule everything fits, and then there is nothing to rank.
    if (!was_short_of_room_) chosen = take(history, due, room);
    if (chosen.size() < due.size()) {
        std::vector<std::pair<double, Entry*>> ranked;
        ranked.reserve(due.size());
        for (Entry* entry : due) ranked.emplace_back(-entry->priority(interest, history.tick()), entry);
        std::ranges::sort(ranked);
        std::ranges::transform(ranked, due.begin(), [](const auto& entry) { return entry.second; });
        chosen = take(history, due, room);
        std::ranges::sort(chosen, {}, &GroupRecord::key);
    }
    was_short_of_room_ = chosen.size() < due.size();
    for (Entry* entry : std::span(due).first(chosen.size())) {
        if (entry->track != nullptr) entry->sent_at = history.tick();
    }
    return chosen;
}

std::size_t SnapshotFeed::send(GroupHistory& history, SnapshotHeader header, const Interest& interest,
                               std::size_t budget_bytes, const std::function<MessageId(ByteView)>& send) {
    Snapshot snapshot{std::move(header), encoding_};
    std::size_t size = snapshot_header_bytes + edit_bytes(snapshot);
    std::size_t sent_bytes = 0;
    const auto send_snapshot = [&] {
        const Bytes message = encode_snapshot(snapshot);
        SentMessage& sent = unacked_.emplace_back(SentMessage{send(message), history.tick()});
        sent.groups.reserve(snapshot.groups.size());
        for (const GroupRecord& group : snapshot.groups) sent.groups.push_back(group.key);
        sent_bytes += message.size() + usual_overhead_bytes;
        snapshot.header = {snapshot.header.epoch, snapshot.header.tick, snapshot.header.edit_count};
        snapshot.groups.clear();
        size = snapshot_header_bytes;
    };
    const auto room = static_cast<std::int64_t>(budget_bytes - size - usual_overhead_bytes);
    for (const GroupRecord& group : choose(history, interest, room)) {
        if (size + added_bytes(snapshot, group) > max_unreliable_bytes) send_snapshot();
        size += added_bytes(snapshot, group);
        snapshot.groups.push_back(group);
    }
    send_snapshot();
    while (unacked_.size() > max_unacked_messages || unacked_.front().tick + max_ack_ticks < history.tick()) {
        unacked_.pop_front();
    }
    return sent_bytes;
}

void SnapshotFeed::note_delivered(MessageId message) {
    const auto sent = std::ranges::lower_bound(unacked_, message, {}, &SentMessage::message);
    if (sent == unacked_.end() || sent->message != message) return;
    auto entry = entries_.begin();
    for (const GroupKey key : sent->groups) {
        while (entry != entries_.end() && entry->key < key) ++entry;
        if (entry != entries_.end() && entry->key == key) entry->acked.add(sent->tick);
    }
    unacked_.erase(sent);
}

}  // namespace rubble
