#pragma once

#include <deque>
#include <vector>

#include "common/net/channels.h"
#include "common/net/congestion.h"
#include "common/net/rates.h"

namespace rubble {

/// A connection's outgoing half: what goes into each packet, when, and what to do once its fate is known.
class Sender {
public:
    Sender(const ConnectionParameters& parameters, const ConnectionLimits& limits, Instant now);

    MessageId queue_unreliable(ByteView message);
    void discard_unreliable();
    ChannelSender& channel(Channel which) { return channels_[static_cast<std::size_t>(which)]; }
    const ChannelSender& channel(Channel which) const { return channels_[static_cast<std::size_t>(which)]; }
    std::size_t allowance(Instant now) const;
    std::vector<Ack> take_acks();

    /// Notices losses and silence. Call it before the packets of each flush.
    void review(Instant now);
    /// Whether fill() would add anything to an empty payload.
    bool has_frames(Instant now) const;
    /// Adds what is due and fits to the next packet's payload.
    void fill(Bytes& payload, Instant now);
    /// Finishes that packet. Nothing once the packet numbers have run out, which takes weeks at the highest
    /// rate.
    std::optional<Datagram> seal(ByteView payload, const Endpoint& to, Instant now);

    /// False if it names a packet that was never sent.
    bool take_ack(const AckFrame& ack, Instant now);
    void forget_path(Instant now) { congestion_.restart(now); }

    PacketNumber next_number() const { return first_number_ + static_cast<PacketNumber>(sent_.size()); }
    bool acknowledged_since(PacketNumber number) const { return newest_acknowledged_ >= number; }
    void report(ConnectionStats& stats) const;

private:
    struct SentPacket {
        Instant sent_at;
        std::size_t bytes = 0;
        MessageId first_message = 0;
        std::size_t messages = 0;
        std::vector<std::pair<Channel, std::uint64_t>> segments;
        bool acknowledged = false;
    };

    double burst_bytes() const;
    bool channel_may_send(Channel which, Instant now) const;
    void fill_from_channel(Channel which, Bytes& payload, Instant now);
    void acknowledge(PacketNumber number);
    void give_acks(SentPacket& packet, bool delivered);
    void judge_packets(Instant now);

    ConnectionId id_;
    Key key_;
    std::deque<Bytes> unreliable_;
    std::size_t unreliable_bytes_ = 0;
    MessageId next_message_ = 0;
    std::array<ChannelSender, 2> channels_;
    std::deque<Ack> acks_;

    SentPacket filling_;
    /// Every packet from `first_number_` on. The first `overdue_` have been acknowledged or given up on.
    std::deque<SentPacket> sent_;
    PacketNumber first_number_ = 0;
    std::size_t overdue_ = 0;
    std::optional<PacketNumber> newest_acknowledged_;
    Instant last_ack_at_;
    Instant last_filled_at_;

    RoundTripEstimate round_trip_;
    CongestionControl congestion_;
    RateLimit budget_;
    double loss_ = 0;
    std::uint64_t packets_lost_ = 0;
};

}  // namespace rubble
