#pragma once

#include <stdexcept>

#include "common/net/network_simulator.h"

namespace rubble {

/// The server cannot be reached, or would not have us. Programs print it and exit with status 1.
class ConnectionError : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

/// The way to one server, over UDP and perhaps through a simulated bad network. Nothing but its constructor
/// waits. Where a name has several addresses, it speaks to all until one answers.
class UdpSocket {
public:
    /// `address` is HOST:PORT. Throws InputError if it is malformed, and ConnectionError if it is unknown.
    UdpSocket(std::string_view address, const std::optional<NetworkConditions>& conditions, Instant now);
    ~UdpSocket();

    /// What to call the server in datagrams, whichever address it answers from.
    const Endpoint& server() const { return server_; }

    void send(Outbox outbox, Instant now);
    std::vector<Bytes> receive(Instant now);
    /// Whether the simulated network holds nothing that was sent.
    bool idle() const { return !outward_ || !outward_->next_arrival(); }

private:
    /// A socket, and the address that it sends to.
    struct Route;

    Endpoint server_;
    std::vector<Route> routes_;
    std::optional<NetworkSimulator> outward_;
    std::optional<NetworkSimulator> inward_;
};

}  // namespace rubble
