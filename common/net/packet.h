#pragma once

#include <optional>
#include <variant>

#include "common/net/connection.h"
#include "common/net/crypto.h"

// The datagrams of an established connection, and the frames inside them.
namespace rubble {

using PacketNumber = std::uint32_t;

struct PacketHeader {
    ConnectionId connection = 0;
    PacketNumber number = 0;
};

inline constexpr std::size_t packet_header_bytes = 1 + sizeof(PacketHeader);
inline constexpr std::size_t packet_overhead_bytes = packet_header_bytes + seal_tag_bytes;
inline constexpr std::size_t max_payload_bytes = max_datagram_bytes - packet_overhead_bytes;

std::optional<PacketHeader> read_packet_header(ByteView datagram);
Bytes seal_packet(const PacketHeader& header, ByteView payload, const Key& key);
bool open_packet(ByteView datagram, PacketNumber number, const Key& key, Bytes& payload);

struct PingFrame {};

struct AckFrame {
    static constexpr std::uint8_t long_delay_ms = 255;

    PacketNumber newest = 0;
    /// How long ago `newest` arrived. long_delay_ms stands for that or more.
    std::uint8_t delay_ms = 0;
    /// Bit i, counted from the lowest of the first byte, is set if packet `newest` - 1 - i arrived.
    ByteView earlier;
};

struct MessageFrame {
    static constexpr std::size_t header_bytes = 3;
    ByteView message;
};

struct SegmentFrame {
    static constexpr std::size_t header_bytes = 12;
    Channel channel = Channel::urgent;
    std::uint64_t offset = 0;
    ByteView bytes;
};

/// The server sends a probe to a client's new address, and the client echoes it.
struct ProbeFrame {
    std::uint64_t secret = 0;
};

struct EchoFrame {
    std::uint64_t secret = 0;
};

/// A frame's first byte is its index here: add to the end only.
using PacketFrame =
    std::variant<PingFrame, AckFrame, MessageFrame, SegmentFrame, ProbeFrame, EchoFrame, DisconnectReason>;

void put_frame(Bytes& payload, const PacketFrame& frame);

/// The next frame, which points into the reader's bytes. Nothing if it is malformed.
std::optional<PacketFrame> read_frame(FieldReader& reader);

}  // namespace rubble
