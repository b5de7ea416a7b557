#pragma once

#include <functional>
#include <optional>

#include "common/net/dialer.h"
#include "common/net/gate.h"
#include "tests/support/virtual_network.h"

namespace rubble {

/// A gate and one client on a simulated link, each of which acts 60 times a second.
struct WirePair {
    explicit WirePair(std::string_view link = "", std::uint64_t seed = 1, GateOptions options = {})
        : network(seed), gate(std::move(options)) {
        network.add_client(parse_link_conditions(link));
    }

    /// Runs a new handshake to its end, and returns the refusal if there is one.
    std::optional<Ending> dial(DialOptions options = {}) {
        options.server = VirtualNetwork::server();
        client.reset();
        dialer.emplace(std::move(options), now());
        while (!client && !dialer->ending()) tick();
        return dialer->ending();
    }

    Reason refusal_of(const DialOptions& options) { return dial(options).value_or(Ending{}).reason; }
    void set_link(std::string_view link) { network.set_conditions(0, parse_link_conditions(link)); }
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
        const Arrival arrival = gate.receive(from, datagram, now(), out);
        if (const auto* applicant = std::get_if<Applicant>(&arrival)) {
            last_applicant = *applicant;
            server = gate.accept(*applicant, now(), out);
        } else if (const auto* query = std::get_if<StatusQuery>(&arrival)) {
            gate.answer(*query, "status of " + query->room, out);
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
                client = dialer->receive(datagram.bytes, now());
            }
        }
        dialer->flush(now(), out);
        if (client) client->flush(now(), out);
        network.send_from_client(0, out);
    }

    VirtualNetwork network;
    Gate gate;
    std::optional<Dialer> dialer;
    std::optional<Connection> client;
    std::optional<Connection> server;
    std::optional<Applicant> last_applicant;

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
