#pragma once

#include <deque>
#include <functional>
#include <map>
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
    explicit SnapshotFeed(Encoding encoding) : encoding_(encoding) {}

    /// Sends the history's tick in one message or more, and returns their size on the wire. Groups go by
    /// priority while `budget_bytes` lasts; the header and one group of characters go whatever it is. `send`
    /// takes each message, and returns its id.
    std::size_t send(GroupHistory& history, SnapshotHeader header, const Interest& interest,
                     std::size_t budget_bytes, const std::function<MessageId(ByteView)>& send);

    void note_delivered(MessageId message);

private:
    struct Holding {
        HeldTicks held;
        /// When it was last sent with bodies.
        Tick sent_at = 0;
    };
    struct Candidate {
        GroupKey key;
        double priority = 0;
        HeldTicks held;
        bool gone = false;
    };
    struct Flight {
        MessageId message = 0;
        Tick tick = 0;
        std::vector<GroupKey> groups;
    };

    std::vector<Candidate> gone_groups(const GroupHistory& history);
    std::vector<Candidate> candidates(const GroupHistory& history, const Interest& interest);
    std::vector<GroupRecord> choose(GroupHistory& history, const Interest& interest, std::int64_t room);

    Encoding encoding_;
    std::map<GroupKey, Holding> holdings_;
    std::deque<Flight> flights_;
};

}  // namespace rubble
