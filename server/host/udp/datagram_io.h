#pragma once

#include <array>
#include <functional>
#include <span>
#include <vector>

#include <netinet/in.h>
#include <sys/socket.h>

#include "common/core/time.h"
#include "common/net/datagram.h"

// Batches of datagrams on a UDP socket, which Asio does not offer. Any thread may send.
namespace rubble {

/// Asks for large buffers, and for the local address that each datagram was sent to.
void prepare_socket(int socket);

/// A full buffer or an unreachable peer loses a datagram, as the network might. Returns how many were lost.
std::size_t send_datagrams(int socket, const Outbox& datagrams);

Endpoint endpoint_of(const sockaddr* address);

struct ReceivedDatagram {
    Endpoint from;
    ByteView bytes;
};

/// Takes a datagram that has arrived, and may add answers to it. Several threads may call it at once.
using DatagramHandler =
    std::function<void(const Endpoint& from, ByteView datagram, Instant now, Outbox& answers)>;

class DatagramReader {
public:
    static constexpr std::size_t batch_size = 64;

    /// What is waiting, up to a batch. It is valid until the next call.
    std::span<const ReceivedDatagram> read(int socket);

private:
    /// One byte more than the limit shows that a datagram was too long.
    std::array<std::array<std::uint8_t, max_datagram_bytes + 1>, batch_size> buffers_{};
    std::array<ReceivedDatagram, batch_size> received_;
};

}  // namespace rubble
