#pragma once

#include <deque>

#include "client/io/transport.h"

namespace rubble {

/// Datagrams that wait for someone else to carry them. A full queue loses its oldest.
class DatagramQueues final : public Transport {
public:
    void put(ByteView from_server);
    std::optional<Bytes> take();

    const Endpoint& server() const override { return server_; }
    void send(Outbox outbox, Instant now) override;
    std::vector<Bytes> receive(Instant now) override;
    bool idle() const override { return outgoing_.empty(); }

private:
    Endpoint server_;
    std::deque<Bytes> incoming_;
    std::deque<Bytes> outgoing_;
};

}  // namespace rubble
