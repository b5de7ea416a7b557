#include "server/replication/snapshot_feed.h"

#include <algorithm>
#include <bit>
#include <numeric>

namespace rubble {
namespace {

/// An ack that takes longer is ignored, and its groups are sent again.
constexpr Tick max_ack_ticks = 300;
constexpr std::size_t max_unacked_messages = 2048;
/// After a loss. It is far more than a baseline's greatest age, so what was lost is then out of reach.
constexpr Tick careful_ticks = 5 * ticks_per_second;
/// After a shortage of room. A client that has missed nothing for this long holds the same baselines as
/// others.
constexpr Tick layered_ticks = ticks_per_second / 2;

/// A client that has yet to learn of this many groups' ends is told of no new ones.
constexpr std::size_t max_unconfirmed_ends = 4096;

/// Far above any priority that waiting can earn.
constexpr float own_character_first = 1e30F;
constexpr float characters_first = 1e12F;
constexpr float ends_next = 1e9F;

constexpr std::size_t usual_groups_per_message = 32;

constexpr std::size_t message_overhead_bytes = usual_overhead_bytes + snapshot_header_bytes;

/// An estimate for the budget. Any error is charged to the next snapshot.
constexpr std::size_t usual_group_head_bytes(Encoding encoding) {
    return encoding == Encoding::plain ? 24 : 3;
}

}  // namespace

float SnapshotFeed::Entry::priority(const Interest& interest, Tick now, Tick least_wait) const {
    if (track == nullptr) return ends_next;
    if (interest.own_slot && key == group_of(GroupKind::characters, *interest.own_slot))
        return own_character_first;
    // Priority grows with the wait, so that nothing is left out for good. It grows faster for what the client
    // has never had, since an absence shows more than a late move does.
    constexpr float near_px = 200;
    const Tick waited = std::max(sent_at ? now - *sent_at : now - track->known_since() + 8, least_wait);
    const float weight = (is_debris(key.kind) ? 1.0F : 16.0F) * (acked.has_since(0) ? 1.0F : 4.0F);
    const float urge =
        weight * static_cast<float>(waited) / (near_px + length(to_vec(track->centre - interest.focus)));
    return key.kind == GroupKind::characters ? characters_first * (1 + urge) : urge;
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

const TemporalLayers::Layer* SnapshotFeed::layer_of(const Entry& entry, const GroupHistory& history) const {
    const bool is_layered = tick_ < layered_until_ && entry.track != nullptr && is_debris(entry.key.kind);
    return is_layered ? &history.layer_of(*entry.track) : nullptr;
}

std::size_t SnapshotFeed::follow_tracks(GroupHistory& history, const Interest& interest) {
    // Few groups begin or end in a tick, so the entries change in place.
    const std::size_t old_count = entries_.size();
    std::size_t at = 0;
    for (GroupHistory::Track& track : history.tracks()) {
        while (at < old_count && entries_[at].key < track.key) entries_[at++].track = nullptr;
        if (at < old_count && entries_[at].key == track.key) {
            Entry& entry = entries_[at++];
            if (!entry.follow(track, interest, tick_)) entry.track = nullptr;
        } else if (Entry entry{{}, track.key}; entry.follow(track, interest, tick_)) {
            entries_.push_back(std::move(entry));
        }
    }
    while (at < old_count) entries_[at++].track = nullptr;
    std::ranges::inplace_merge(entries_, entries_.begin() + static_cast<std::ptrdiff_t>(old_count), {},
                               &Entry::key);

    std::size_t unconfirmed_ends = 0;
    std::erase_if(entries_, [&](const Entry& entry) {
        if (entry.track != nullptr) return false;
        if (!entry.sent_at || entry.acked.has_since(*entry.sent_at + 1)) return true;
        ++unconfirmed_ends;
        return false;
    });
    return unconfirmed_ends;
}

std::vector<SnapshotFeed::Due> SnapshotFeed::due_groups(GroupHistory& history, const Interest& interest) {
    const std::size_t unconfirmed_ends = follow_tracks(history, interest);

    std::vector<Due> due;
    due.reserve(entries_.size());
    for (Entry& entry : entries_) {
        const bool may_begin =
            unconfirmed_ends < max_unconfirmed_ends || entry.key.kind == GroupKind::characters;
        const TemporalLayers::Layer* layer = layer_of(entry, history);
        if (layer != nullptr && entry.sent_at && !layer->is_base && !entry.sent.has(tick_ - layer->span))
            continue;
        if (entry.track == nullptr || ((entry.sent_at || may_begin) && entry.is_due(interest)))
            due.push_back({&entry});
    }
    return due;
}

bool SnapshotFeed::take(GroupHistory& history, std::span<Due> due, std::span<const std::uint64_t> order,
                        std::int64_t room) const {
    for (const std::uint64_t rank : order) {
        auto& [entry, record] = due[static_cast<std::uint32_t>(rank)];
        RecentTicks held = counts_on_sent(entry->key) ? entry->sent : entry->acked;
        if (const TemporalLayers::Layer* layer = layer_of(*entry, history))
            held = held.among(layer->forebears);
        const GroupRecord group = entry->track == nullptr
                                      ? history.encode_gone(encoding_, entry->key)
                                      : history.encode(encoding_, *entry->track, *entry, held);
        const std::size_t bytes = group.bytes.size() + usual_group_head_bytes(encoding_);
        room -= bytes + bytes * message_overhead_bytes / max_unreliable_bytes;
        const bool goes_anyway = rank == order[0] && group.key.kind == GroupKind::characters;
        // Stopping here, and not looking for a smaller group, lets the budget build up for a large one.
        if (room < 0 && !goes_anyway) return false;
        record = group;
    }
    return true;
}

std::vector<SnapshotFeed::Due> SnapshotFeed::choose(GroupHistory& history, const Interest& interest,
                                                    std::int64_t room) {
    std::vector<Due> due = due_groups(history, interest);
    std::vector<std::uint64_t> order(due.size());
    std::iota(order.begin(), order.end(), 0);
    // As a rule everything fits, and then there is nothing to rank.
    if (was_short_of_room_ || !take(history, due, order, room)) {
        if (history.is_crowded() && encoding_ == Encoding::packed) layered_until_ = tick_ + layered_ticks;
        for (std::uint64_t& rank : order) {
            auto& [entry, record] = due[rank];
            record.reset();
            const TemporalLayers::Layer* layer = layer_of(*entry, history);
            const float priority = entry->priority(interest, tick_, layer != nullptr ? layer->span : 0);
            // Positive floats are ordered as their bits are, and whole numbers sort fastest.
            rank |= std::uint64_t{~std::bit_cast<std::uint32_t>(priority)} << 32;
        }
        std::ranges::sort(order);
        was_short_of_room_ = !take(history, due, order, room);
    }
    for (const auto& [entry, record] : due) {
        if (!record || entry->track == nullptr) continue;
        entry->sent_at = tick_;
        entry->sent.add(tick_);
    }
    return due;
}

std::size_t SnapshotFeed::send(GroupHistory& history, SnapshotHeader header, const Interest& interest,
                               std::size_t budget_bytes, const std::function<MessageId(ByteView)>& send) {
    tick_ = history.tick();
    Snapshot snapshot{std::move(header), encoding_};
    std::size_t size = snapshot_header_bytes + edit_bytes(snapshot);
    std::size_t sent_bytes = 0;
    const auto send_snapshot = [&] {
        const Bytes message = encode_snapshot(snapshot);
        SentMessage& sent = unacked_.emplace_back(SentMessage{send(message), history.tick()});
        sent.groups.reserve(snapshot.groups.size());
        for (const GroupRecord& group : snapshot.groups)
            sent.groups.push_back({group.key, counts_on_sent(group.key) ? group.ages : BaselineAges()});
        next_ack_ = next_ack_.value_or(sent.message);
        sent_bytes += message.size() + usual_overhead_bytes;
        snapshot.header = {snapshot.header.epoch, snapshot.header.tick, snapshot.header.edit_count};
        snapshot.groups.clear();
        size = snapshot_header_bytes;
    };
    const auto room = static_cast<std::int64_t>(budget_bytes - size - usual_overhead_bytes);
    const std::vector<Due> chosen = choose(history, interest, room);
    snapshot.groups.reserve(std::min(chosen.size(), usual_groups_per_message));
    for (const Due& due : chosen) {
        if (!due.record) continue;
        const GroupRecord& group = *due.record;
        size += added_bytes(snapshot, group);
        if (size > max_unreliable_bytes) {
            send_snapshot();
            size += added_bytes(snapshot, group);
        }
        snapshot.groups.push_back(group);
    }
    send_snapshot();
    while (unacked_.size() > max_unacked_messages || unacked_.front().tick + max_ack_ticks < history.tick()) {
        unacked_.pop_front();
    }
    return sent_bytes;
}

void SnapshotFeed::note_loss() {
    careful_until_ = tick_ + careful_ticks;
}

void SnapshotFeed::note_delivered(MessageId message) {
    const auto sent = std::ranges::lower_bound(unacked_, message, {}, &SentMessage::message);
    if (sent == unacked_.end() || sent->message != message) return;
    // By now the client may have dropped a record that had to wait for its baseline.
    const bool is_late = tick_ - sent->tick > max_record_wait_ticks;
    if (message != next_ack_ || is_late) note_loss();
    next_ack_ = std::max(*next_ack_, message + 1);

    auto entry = sent->groups.empty()
                     ? entries_.end()
                     : std::ranges::lower_bound(entries_, sent->groups[0].key, {}, &Entry::key);
    for (const SentGroup& group : sent->groups) {
        while (entry != entries_.end() && entry->key < group.key) ++entry;
        if (entry == entries_.end() || entry->key != group.key) continue;
        const auto is_held = [&](Tick age) {
            return age == 0 || (!is_late && entry->acked.has(sent->tick - age));
        };
        if (std::ranges::all_of(group.unacked_ages, is_held)) entry->acked.add(sent->tick);
    }
    unacked_.erase(sent);
}

}  // namespace rubble
