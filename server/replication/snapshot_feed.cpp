#include "server/replication/snapshot_feed.h"

#include <algorithm>

namespace rubble {
namespace {

/// A receipt that takes longer is ignored, and its groups are sent again.
constexpr Tick max_flight_ticks = 300;
constexpr std::size_t max_flights = 2048;

/// A client that has yet to learn of this many groups' ends is told of no new ones.
constexpr std::size_t max_unconfirmed_ends = 4096;

/// Far above any priority that waiting can earn.
constexpr double characters_first = 1e12;
constexpr double ends_next = 1e9;

/// It grows with the wait, so that nothing is left out for good.
double priority_of(GroupKind kind, Tick waited, Pixel from_focus) {
    constexpr double near_px = 200;
    const double weight = is_debris(kind) ? 1 : 16;
    const double urge = weight * waited / (near_px + length(to_vec(from_focus)));
    return kind == GroupKind::characters ? characters_first + urge : urge;
}

constexpr std::size_t message_overhead_bytes = usual_overhead_bytes + snapshot_header_bytes;

}  // namespace

std::vector<SnapshotFeed::Candidate> SnapshotFeed::gone_groups(const GroupHistory& history) {
    std::vector<Candidate> gone;
    std::erase_if(holdings_, [&](const auto& entry) {
        const auto& [key, holding] = entry;
        if (history.tracks().contains(key)) return false;
        if (holding.held.has_since(holding.sent_at + 1)) return true;
        gone.push_back({key, ends_next, {}, true});
        return false;
    });
    return gone;
}

std::vector<SnapshotFeed::Candidate> SnapshotFeed::candidates(const GroupHistory& history,
                                                              const Interest& interest) {
    std::vector<Candidate> due = gone_groups(history);
    const bool takes_new = due.size() < max_unconfirmed_ends;
    const Tick now = history.tick();
    for (const auto& [key, track] : history.tracks()) {
        const auto found = holdings_.find(key);
        const bool known = found != holdings_.end();
        const Holding holding = known ? found->second : Holding{.sent_at = track.known_since()};
        // Characters go even when they stand still, since that confirms a prediction.
        const bool wanted = known ? !holding.held.has_since(track.changed_at()) : takes_new;
        if (!wanted && key.kind != GroupKind::characters) continue;
        // Something new counts as having waited a while, as its absence shows more than a late move does.
        const Tick waited = now - holding.sent_at + (known ? 0 : 8);
        const bool own = interest.own_slot && key == group_of(GroupKind::characters, *interest.own_slot);
        due.push_back({key, own ? 2 * characters_first : priority_of(key.kind, waited, track.centre - interest.focus),
                       holding.held});
    }
    std::ranges::sort(due, [](const Candidate& a, const Candidate& b) {
        return std::tie(b.priority, a.key) < std::tie(a.priority, b.key);
    });
    return due;
}

std::vector<GroupRecord> SnapshotFeed::choose(GroupHistory& history, const Interest& interest,
                                              std::int64_t room) {
    std::vector<GroupRecord> chosen;
    const Snapshot alone{.encoding = encoding_};
    for (const Candidate& candidate : candidates(history, interest)) {
        const GroupRecord group = history.encode(encoding_, candidate.key, candidate.held);
        const std::size_t bytes = added_bytes(alone, group);
        room -= bytes + bytes * message_overhead_bytes / max_unreliable_bytes;
        // Stopping here, and not looking for a smaller group, lets the budget build up for a large one.
        if (room < 0 && !(chosen.empty() && group.key.kind == GroupKind::characters)) break;
        chosen.push_back(group);
        if (!candidate.gone) holdings_[group.key].sent_at = history.tick();
    }
    std::ranges::sort(chosen, {}, &GroupRecord::key);
    return chosen;
}

std::size_t SnapshotFeed::send(GroupHistory& history, SnapshotHeader header, const Interest& interest,
                               std::size_t budget_bytes, const std::function<MessageId(ByteView)>& send) {
    Snapshot snapshot{std::move(header), encoding_};
    std::size_t size = snapshot_header_bytes + snapshot.header.edits.size() * edit_bytes;
    std::size_t sent_bytes = 0;
    const auto send_snapshot = [&] {
        const Bytes message = encode_snapshot(snapshot);
        Flight& flight = flights_.emplace_back(Flight{send(message), history.tick()});
        for (const GroupRecord& group : snapshot.groups) flight.groups.push_back(group.key);
        sent_bytes += message.size() + usual_overhead_bytes;
        snapshot = {{snapshot.header.epoch, snapshot.header.tick, snapshot.header.edit_count}, encoding_};
        size = snapshot_header_bytes;
    };
    const auto room = static_cast<std::int64_t>(budget_bytes - size - usual_overhead_bytes);
    for (const GroupRecord& group : choose(history, interest, room)) {
        if (size + added_bytes(snapshot, group) > max_unreliable_bytes) send_snapshot();
        size += added_bytes(snapshot, group);
        snapshot.groups.push_back(group);
    }
    send_snapshot();
    while (flights_.size() > max_flights || flights_.front().tick + max_flight_ticks < history.tick()) {
        flights_.pop_front();
    }
    return sent_bytes;
}

void SnapshotFeed::note_delivered(MessageId message) {
    const auto flight = std::ranges::lower_bound(flights_, message, {}, &Flight::message);
    if (flight == flights_.end() || flight->message != message) return;
    for (const GroupKey key : flight->groups) {
        const auto holding = holdings_.find(key);
        if (holding != holdings_.end()) holding->second.held.add(flight->tick);
    }
    flights_.erase(flight);
}

}  // namespace rubble
