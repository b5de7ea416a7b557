#include "common/net/packet.h"

#include "common/net/handshake.h"

namespace rubble {

namespace {

SealNonce packet_nonce(PacketNumber number) {
    SealNonce nonce{};
    std::memcpy(nonce.data(), &number, sizeof(number));
    return nonce;
}

struct FrameWriter {
    Bytes& payload;

    void operator()(const PingFrame& /*frame*/) const {}
    void operator()(const AckFrame& frame) const {
        put_fields(payload, frame.newest, frame.delay_ms);
        put_counted<std::uint8_t>(payload, frame.earlier);
    }
    void operator()(const MessageFrame& frame) const { put_counted<std::uint16_t>(payload, frame.message); }
    void operator()(const SegmentFrame& frame) const {
        put_fields(payload, frame.channel, frame.offset);
        put_counted<std::uint16_t>(payload, frame.bytes);
    }
    void operator()(const ProbeFrame& frame) const { put_fields(payload, frame); }
    void operator()(const EchoFrame& frame) const { put_fields(payload, frame); }
    void operator()(const DisconnectReason& reason) const { put_disconnect_reason(payload, reason); }
};

std::optional<PacketFrame> read_frame_unchecked(FieldReader& reader) {
    switch (reader.field<std::uint8_t>()) {
        case 0: return PingFrame{};
        case 1: {
            AckFrame frame;
            reader.read(frame.newest, frame.delay_ms);
            frame.earlier = reader.counted<std::uint8_t>();
            return frame;
        }
        case 2: return MessageFrame{reader.counted<std::uint16_t>()};
        case 3: {
            SegmentFrame frame;
            reader.read(frame.channel, frame.offset);
            frame.bytes = reader.counted<std::uint16_t>();
            if (frame.channel > Channel::bulk) return std::nullopt;
            return frame;
        }
        case 4: return reader.field<ProbeFrame>();
        case 5: return reader.field<EchoFrame>();
        case 6: return read_disconnect_reason(reader);
        default: return std::nullopt;
    }
}

}  // namespace

std::optional<PacketHeader> read_packet_header(ByteView datagram) {
    FieldReader reader(datagram);
    if (datagram.size() <= packet_overhead_bytes || datagram.size() > max_datagram_bytes ||
        reader.field<DatagramType>() != DatagramType::data) {
        return std::nullopt;
    }
    return reader.field<PacketHeader>();
}

Bytes seal_packet(const PacketHeader& header, ByteView payload, const Key& key) {
    Bytes datagram;
    datagram.reserve(packet_overhead_bytes + payload.size());
    put_fields(datagram, DatagramType::data, header);
    append_sealed(datagram, payload, key, packet_nonce(header.number));
    return datagram;
}

bool open_packet(ByteView datagram, PacketNumber number, const Key& key, Bytes& payload) {
    return open_sealed(datagram, packet_header_bytes, key, packet_nonce(number), payload);
}

void put_frame(Bytes& payload, const PacketFrame& frame) {
    put_fields(payload, static_cast<std::uint8_t>(frame.index()));
    std::visit(FrameWriter{payload}, frame);
}

std::optional<PacketFrame> read_frame(FieldReader& reader) {
    std::optional<PacketFrame> frame = read_frame_unchecked(reader);
    if (!reader.ok()) return std::nullopt;
    return frame;
}

}  // namespace rubble
