#pragma once

#include <deque>
#include <functional>
#include <optional>

#include "common/net/connection.h"
#include "server/replication/group_history.h"

namespace rubble {

/// Which groups one client holds, and so which it is sent next and against which baselines.
class SnapshotFeed {
public:
    explicit SnapshotFeed(WireFormat format) : format_(format) {}

    /// Sends the history's tick in one message or more, and returns their size on the wire. Groups go by
    /// priority while `budget_bytes` lasts; the header and one group of characters go whatever it is. `send`
    /// takes each message, and returns its id.
    std::size_t send(GroupHistory& history, SnapshotHeader header, const Interest& interest,
                     std::size_t budget_bytes, const std::function<MessageId(ByteView)>& send);

    void note_delivered(MessageId message);

private:
    struct Entry : Holding {
        GroupKey key;
        /// As of the present tick. Null for a group that is gone, or out of sight.
        GroupHistory::Track* track = nullptr;

        /// Follows the track to the present tick, and returns false if the client must not have it.
        bool follow(GroupHistory::Track& its_track, const Interest& interest, Tick now);
        bool is_due(const Interest& interest) const;
        double priority(const Interest& interest, Tick now) const;
    };
    struct Flight {
        MessageId message = 0;
        Tick tick = 0;
        std::vector<GroupKey> groups;
    };

    /// Brings the holdings up to the history's tick, and returns those that are due, by key.
    std::vector<Entry*> due_groups(GroupHistory& history, const Interest& interest);
    /// Encodes groups in the order given, for as long as they fit.
    std::vector<GroupRecord> take(GroupHistory& history, std::span<Entry* const> groups,
                                  std::int64_t room) const;
    std::vector<GroupRecord> choose(GroupHistory& history, const Interest& interest, std::int64_t room);

    WireFormat format_;
    /// By key.
    std::vector<Entry> holdings_;
    bool was_short_of_room_ = false;
    std::deque<Flight> flights_;
};

}  // namespace rubble
