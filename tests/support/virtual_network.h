#pragma once

#include <vector>

#include "common/net/network_simulator.h"

namespace rubble {

/// What was handed to one direction of a client's link, before any loss. Bytes include IP and UDP headers.
struct Traffic {
    std::uint64_t datagrams = 0;
    std::uint64_t bytes = 0;
};

/// One server and its clients, each behind a simulated link of its own, in virtual time. Sending a datagram
/// over max_datagram_bytes throws, so every test on this network checks that limit.
class VirtualNetwork {
public:
    explicit VirtualNetwork(std::uint64_t seed = 1) : seed_(seed) {}

    Instant now() const { return now_; }
    void advance(Duration time) { now_ += time; }

    static Endpoint server() { return {ipv4_address({192, 0, 2, 1}), default_port}; }

    /// Returns the client's number, from 0.
    std::size_t add_client(const NetworkConditions& conditions = {});
    void set_conditions(std::size_t client, const NetworkConditions& conditions);
    Endpoint endpoint_of(std::size_t client) const { return clients_[client].endpoint; }
    /// As a router does: what is sent to the old port is lost.
    void change_port(std::size_t client) { ++clients_[client].endpoint.port; }

    /// Both empty the outbox.
    void send_from_client(std::size_t client, Outbox& out);
    void send_from_server(Outbox& out);

    /// What has arrived by now, each with its sender as `peer`.
    std::vector<Datagram> arrivals_at_server();
    std::vector<Datagram> arrivals_at_client(std::size_t client);

    Traffic traffic_to(std::size_t client) const { return clients_[client].received; }
    Traffic traffic_from(std::size_t client) const { return clients_[client].sent; }

private:
    struct Attachment {
        Endpoint endpoint;
        NetworkSimulator up;
        NetworkSimulator down;
        Traffic sent;
        Traffic received;
    };

    std::uint64_t seed_;
    Instant now_ = Instant(std::chrono::hours(1));
    std::vector<Attachment> clients_;
};

}  // namespace rubble
