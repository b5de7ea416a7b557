#pragma once

#include "client/io/transport.h"
#include "common/net/network_simulator.h"

namespace rubble {

/// The way to one server, over UDP and perhaps through a simulated bad network. Nothing but its constructor
/// waits. Where a name has several addresses, it speaks to all until one answers.
class UdpSocket final : public Transport {
public:
    /// `address` is HOST:PORT. Throws InputError if it is malformed, and ConnectionError if it is unknown.
    UdpSocket(std::string_view address, const std::optional<NetworkConditions>& conditions, Instant now);
    ~UdpSocket() override;

    const Endpoint& server() const override { return server_; }
    void send(Outbox outbox, Instant now) override;
    std::vector<Bytes> receive(Instant now) override;
    bool idle() const override { return !outward_ || !outward_->next_arrival(); }

private:
    /// A socket, and the address that it sends to.
    struct Route;

    Endpoint server_;
    std::vector<Route> routes_;
    std::optional<NetworkSimulator> outward_;
    std::optional<NetworkSimulator> inward_;
};

}  // namespace rubble
