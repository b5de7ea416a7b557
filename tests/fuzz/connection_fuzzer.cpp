#include <cstdlib>

#include "common/net/packet.h"

// The first byte picks the side. The rest is packets, each a byte of choices, a packet number and a counted
// payload. They are sealed with the right key, so they reach the frames, the channels and the
// acknowledgements.
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    using namespace rubble;
    FieldReader reader({data, size});
    const bool is_server = reader.field<std::uint8_t>() % 2 == 1;
    Instant now(std::chrono::hours(1));
    Connection connection({.side = is_server ? Side::server : Side::client, .id = 1},
                          is_server ? server_side_limits : client_side_limits, now);
    connection.send_reliable(Channel::bulk, Bytes(20'000));
    while (!reader.rest().empty()) {
        const auto choices = reader.field<std::uint8_t>();
        const auto number = reader.field<PacketNumber>();
        const ByteView payload = reader.counted<std::uint8_t>();
        now += std::chrono::milliseconds((choices >> 3) * (choices >> 3));
        const Endpoint from{{}, static_cast<std::uint16_t>(choices & 1)};
        connection.receive(from,
                           (choices & 2) != 0 ? Bytes(payload.begin(), payload.end())
                                              : seal_packet({1, number}, payload, {}),
                           now);
        if ((choices & 4) != 0) {
            connection.send_reliable(Channel::urgent, Bytes(payload.size()));
            connection.send_unreliable(Bytes(std::min(connection.allowance(now), max_unreliable_bytes)));
        }
        Outbox out;
        connection.flush(now, out);
        for (const Datagram& datagram : out) {
            if (datagram.bytes.size() > max_datagram_bytes) std::abort();
        }
        while (connection.next_unreliable() || connection.next_reliable(Channel::urgent) ||
               connection.next_reliable(Channel::bulk))
            continue;
    }
    if (connection.reason()) describe(*connection.reason());
    return 0;
}
