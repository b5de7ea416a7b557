#pragma once

#include <deque>
#include <functional>
#include <optional>

#include "common/net/connection.h"
#include "server/replication/group_history.h"

// Snapshots are unreliable, so nothing is ever retransmitted. Instead the feed remembers which groups each
// message held, and an ack marks those as held at that tick. A group is due while the client holds no sample
// from its last change or later, and a group that has gone is due until that is acknowledged. A loss thus
// only leaves a group due, and what goes next is its newest state. When the due groups exceed the budget,
// they go by a priority that grows as they wait.
namespace rubble {

/// Which groups one client holds, and so which it is sent next and against which baselines.
class SnapshotFeed {
public:
    explicit SnapshotFeed(Encoding encoding) : encoding_(encoding) {}

    /// Sends the history's tick in one message or more, and returns their size on the wire. Groups go by
    /// priority while `budget_bytes` lasts; the header and one group of characters go whatever it is. `send`
    /// takes each message, and returns its id.
    std::size_t send(GroupHistory& history, SnapshotHeader header, const Interest& interest,
                     std::size_t budget_bytes, const std::function<MessageId(ByteView)>& send);

    void note_delivered(MessageId message);

private:
    struct Entry : GroupBaselines {
        GroupKey key;
        /// As of the present tick. Null for a group that is gone, or out of sight.
        GroupHistory::Track* track = nullptr;

        /// Follows the track to the present tick, and returns false if the client must not have it.
        bool follow(GroupHistory::Track& its_track, const Interest& interest, Tick now);
        bool is_due(const Interest& interest) const;
        double priority(const Interest& interest, Tick now) const;
    };
    struct SentMessage {
        MessageId message = 0;
        Tick tick = 0;
        std::vector<GroupKey> groups;
    };

    /// Brings the entries up to the history's tick, and returns those that are due, by key.
    std::vector<Entry*> due_groups(GroupHistory& history, const Interest& interest);
    /// Encodes groups in the order given, for as long as they fit.
    std::vector<GroupRecord> take(GroupHistory& history, std::span<Entry* const> groups,
                                  std::int64_t room) const;
    std::vector<GroupRecord> choose(GroupHistory& history, const Interest& interest, std::int64_t room);

    Encoding encoding_;
    /// By key.
    std::vector<Entry> entries_;
    bool was_short_of_room_ = false;
    std::deque<SentMessage> unacked_;
};

}  // namespace rubble
