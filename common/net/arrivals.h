#pragma once

#include <bitset>
#include <optional>

#include "common/net/packet.h"

namespace rubble {

/// Which packets have arrived. It is both the replay window and the source of acknowledgements.
class Arrivals {
public:
    /// False for a packet that came before, or is too old to tell.
    bool is_fresh(PacketNumber number) const;
    bool is_newest(PacketNumber number) const { return newest_ == number; }

    /// For a fresh packet.
    void note(PacketNumber number, Instant now);
    /// The packet just noted held more than an acknowledgement.
    void owe_ack(Instant now);

    /// An acknowledgement waits a little for a message to ride with.
    bool ack_is_due(Instant now) const;
    /// Each packet is named in eight acknowledgements, so that lost acknowledgements do not look like lost
    /// packets.
    void put_ack(Bytes& payload, Instant now);

    /// The share of the last 128 packets that are missing, the very latest aside.
    double loss() const;

private:
    static constexpr std::size_t window = 1024;

    std::optional<PacketNumber> newest_;
    Instant newest_at_;
    /// Bit i stands for packet `newest_` - i.
    std::bitset<window> seen_;
    /// The oldest packet that came since each of the last acknowledgements, the latest first.
    std::array<std::optional<PacketNumber>, 8> oldest_news_;
    int owed_ = 0;
    Instant owed_since_;
};

}  // namespace rubble
