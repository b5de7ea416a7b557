#pragma once

#include <memory>
#include <vector>

#include "server/host/udp/datagram_io.h"

namespace rubble {

/// The server's UDP port, as several sockets that each have a thread to read them. The system gives all of
/// one peer's datagrams to the same socket, so they stay in order.
class GamePort {
public:
    /// Throws InputError, also if another server has the port.
    GamePort(const HostPort& address, unsigned sockets);
    ~GamePort();

    /// With the port that the system chose, if it was 0.
    const Endpoint& endpoint() const { return endpoint_; }

    void start(const DatagramHandler& handler);
    /// The handler is not called after this.
    void stop();

    /// Any thread may call it. Returns how many it could not send.
    std::size_t send(const Outbox& datagrams) const;

private:
    struct Reader;
    std::vector<std::unique_ptr<Reader>> readers_;
    Endpoint endpoint_;
};

}  // namespace rubble
