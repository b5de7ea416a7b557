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
//
// Baselines are as a rule acknowledged, so a loss spoils nothing that comes after it. But they are then a
// round trip old, and every bounce of a block is paid for again in each snapshot until one of them is
// acknowledged. So while a link loses nothing, debris is coded against the samples that were last sent, as
// video codecs do with reference picture selection. Clients at any distance then hold the same baselines, and
// share one encoding. The price is that the first loss holds up the debris of one datagram for a round trip.
// It shows as a gap among the acks, and the feed then keeps to acknowledged baselines for some seconds.
//
// In a crowd, a client that has no room for all the debris is sent it in TemporalLayers.
namespace rubble {

/// Which groups one client holds, and so which it is sent next and against which baselines.
class SnapshotFeed {
public:
    explicit SnapshotFeed(Encoding encoding, bool takes_unacked_baselines = false)
        : encoding_(encoding), takes_unacked_baselines_(takes_unacked_baselines) {}

    /// For a client that has forgotten every group.
    void restart() { *this = SnapshotFeed(encoding_, takes_unacked_baselines_); }

    /// Sends the history's tick in one message or more, and returns their size on the wire. Groups go by
    /// priority while `budget_bytes` lasts; the header and one group of characters go whatever it is. `send`
    /// takes each message, and returns its id.
    std::size_t send(GroupHistory& history, SnapshotHeader header, const Interest& interest,
                     std::size_t budget_bytes, const std::function<MessageId(ByteView)>& send);

    /// In the order that the acks came. Consecutive messages have consecutive ids.
    void note_delivered(MessageId message);
    /// For a message whose ack is overdue. In an outage, no later ack comes to show the gap.
    void note_loss();

private:
    struct Entry : GroupBaselines {
        GroupKey key;
        /// As of the present tick. Null for a group that is gone, or out of sight.
        GroupHistory::Track* track = nullptr;

        /// Follows the track to the present tick, and returns false if the client must not have it.
        bool follow(GroupHistory::Track& its_track, const Interest& interest, Tick now);
        bool is_due(const Interest& interest) const;
        /// `least_wait` stands in for a shorter time since it was last sent.
        float priority(const Interest& interest, Tick now, Tick least_wait) const;
    };
    struct Due {
        Entry* entry = nullptr;
        /// Set if there is room for it.
        std::optional<GroupRecord> record;
    };
    struct SentGroup {
        GroupKey key;
        /// Those of its baselines, unless they were acknowledged already.
        BaselineAges unacked_ages;
    };

    struct SentMessage {
        MessageId message = 0;
        Tick tick = 0;
        std::vector<SentGroup> groups;
    };

    bool counts_on_sent(GroupKey key) const {
        return takes_unacked_baselines_ && is_debris(key.kind) && tick_ >= careful_until_;
    }
    /// Null unless the group goes in layers.
    const TemporalLayers::Layer* layer_of(const Entry& entry, const GroupHistory& history) const;
    /// Brings the entries up to the history's tick, and returns how many ends are unconfirmed.
    std::size_t follow_tracks(GroupHistory& history, const Interest& interest);
    /// By key.
    std::vector<Due> due_groups(GroupHistory& history, const Interest& interest);
    /// Encodes groups for as long as they fit, and says whether all did. The low half of each number in
    /// `order` is a place in `due`.
    bool take(GroupHistory& history, std::span<Due> due, std::span<const std::uint64_t> order,
              std::int64_t room) const;
    std::vector<Due> choose(GroupHistory& history, const Interest& interest, std::int64_t room);

    Encoding encoding_;
    bool takes_unacked_baselines_;
    /// Of the last send().
    Tick tick_ = 0;
    Tick careful_until_ = 0;
    Tick layered_until_ = 0;
    /// The message that the next ack is of, unless something was lost.
    std::optional<MessageId> next_ack_;
    /// By key.
    std::vector<Entry> entries_;
    bool was_short_of_room_ = false;
    std::deque<SentMessage> unacked_;
};

}  // namespace rubble
