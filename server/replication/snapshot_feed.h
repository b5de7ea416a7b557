#pragma once

#include <deque>
#include <functional>
#include <optional>

#include "common/net/connection.h"
#include "server/replication/group_history.h"

namespace rubble {

/// Where a client is looking.
struct Interest {
    Pixel focus;
    std::optional<Slot> own_slot;
};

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
    struct Holding {
        GroupKey key;
        /// As of the present tick. Null for a group that is gone.
        GroupHistory::Track* track = nullptr;
        HeldTicks held;
        /// When it was last sent with bodies.
        std::optional<Tick> sent_at;

        double priority(const Interest& interest, Tick now) const;
    };
    struct Flight {
        MessageId message = 0;
        Tick tick = 0;
        std::vector<GroupKey> groups;
    };

    /// Brings the holdings up to the history's tick, and returns those that are due, by key.
    std::vector<Holding*> due_groups(GroupHistory& history);
    /// Encodes groups in the order given, for as long as they fit.
    std::vector<GroupRecord> take(GroupHistory& history, std::span<Holding* const> groups,
                                  std::int64_t room) const;
    std::vector<GroupRecord> choose(GroupHistory& history, const Interest& interest, std::int64_t room);

    WireFormat format_;
    /// By key.
    std::vector<Holding> holdings_;
    bool was_short_of_room_ = false;
    std::deque<Flight> flights_;
};

}  // namespace rubble
