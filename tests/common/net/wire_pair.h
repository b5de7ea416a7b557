#pragma once

#include <functional>
#include <optional>

#include "common/net/connector.h"
#include "common/net/listener.h"
#include "tests/support/virtual_network.h"

namespace rubble {

/// A listener and one client on a simulated link, each of which acts 60 times a second.
struct WirePair {
    explicit WirePair(std::string_view link = "", std::uint64_t seed = 1, ListenerOptions options = {})
        : network(seed), listener(std::move(options)) {
        network.add_client(parse_network_conditions(link));
    }

    /// Runs a new handshake to its end, and returns the refusal if there is one.
    std::optional<DisconnectReason> connect(ConnectOptions options = {}) {
        options.server = VirtualNetwork::server();
        client.reset();
        connector.emplace(std::move(options), now());
        while (!client && !connector->reason()) tick();
        return connector->reason();
    }

    DisconnectCode refusal_of(const ConnectOptions& options) {
        return connect(options).value_or(DisconnectReason{}).code;
    }
    void set_link(std::string_view link) { network.set_conditions(0, parse_network_conditions(link)); }
    Instant now() const { return network.now(); }

    void run(
        double seconds, const std::function<void()>& each_tick = [] {}) {
        for (Tick left = ticks_in(seconds); left > 0; --left) {
            each_tick();
            tick();
        }
    }

    /// Returns the answers, which are not sent.
    Outbox deliver_to_server(const Endpoint& from, ByteView datagram) {
        Outbox out;
        const Arrival arrival = listener.receive(from, datagram, now(), out);
        if (const auto* pending = std::get_if<PendingConnection>(&arrival)) {
            last_pending = *pending;
            server = listener.accept(*pending, now(), out);
        } else if (const auto* query = std::get_if<StatusQuery>(&arrival)) {
            listener.answer(*query, "status of " + query->room, out);
        } else if (std::holds_alternative<ConnectionId>(arrival)) {
            server->receive(from, datagram, now());
        }
        return out;
    }

    void tick() {
        network.advance(duration_of(1));
        for (const Datagram& datagram : network.arrivals_at_server()) {
            if (captures) heard_by_server.push_back(datagram.bytes);
            Outbox answers = deliver_to_server(datagram.peer, datagram.bytes);
            network.send_from_server(answers);
        }
        Outbox out;
        if (server) server->flush(now(), out);
        network.send_from_server(out);

        for (const Datagram& datagram : network.arrivals_at_client(0)) {
            if (captures) heard_by_client.push_back(datagram.bytes);
            if (client) {
                client->receive(datagram.peer, datagram.bytes, now());
            } else {
                client = connector->receive(datagram.bytes, now());
            }
        }
        connector->flush(now(), out);
        if (client) client->flush(now(), out);
        network.send_from_client(0, out);
    }

    VirtualNetwork network;
    Listener listener;
    std::optional<Connector> connector;
    std::optional<Connection> client;
    std::optional<Connection> server;
    std::optional<PendingConnection> last_pending;

    bool captures = false;
    std::vector<Bytes> heard_by_server;
    std::vector<Bytes> heard_by_client;
};

inline Bytes noise(std::size_t size, Random& random) {
    Bytes bytes(size);
    for (std::uint8_t& byte : bytes) byte = static_cast<std::uint8_t>(random.next());
    return bytes;
}

inline constexpr std::string_view awful_link =
    "rtt=200,jitter=50,loss=20,duplicate=5,reorder=5,corrupt=2,mtu=1280";

}  // namespace rubble
