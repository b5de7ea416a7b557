#pragma once

#include <algorithm>
#include <deque>
#include <functional>

#include "client/core/client.h"
#include "server/room/room.h"
#include "tests/support/scenes.h"
#include "tests/support/virtual_network.h"

namespace rubble {

inline Scenario scenario_of(const TestLevel& level) {
    return {.setup = level.setup(), .seeded = true};
}

/// A room and its clients on a simulated network, each of which acts 60 times a second. Its user links
/// rubble_room and rubble_client_core.
class VirtualMatch {
public:
    explicit VirtualMatch(Room its_room, std::uint64_t seed = 1) : network(seed), room(std::move(its_room)) {}
    explicit VirtualMatch(const TestLevel& level, std::uint64_t seed = 1)
        : VirtualMatch(Room(scenario_of(level)), seed) {}

    /// `link` is as for parse_network_conditions().
    Client& connect(ClientOptions options, std::string_view link = "") {
        options.connect.server = VirtualNetwork::server();
        network.add_client(parse_network_conditions(link));
        return clients.emplace_back(std::move(options), network.now());
    }

    /// Connects, and runs until the client plays or is refused.
    Client& join(const ClientOptions& options, std::string_view link = "") {
        Client& client = connect(options, link);
        const auto is_in = [&] {
            return client.state() == ClientState::playing && (options.spectate || client.slot());
        };
        if (!run_until([&] { return is_in() || client.reason(); }, 60))
            throw std::runtime_error("a client never got in");
        return client;
    }

    void set_link(std::size_t client, std::string_view link) {
        network.set_conditions(client, parse_network_conditions(link));
    }

    void tick() {
        network.advance(duration_of(1));
        step_server();
        step_clients();
    }

    void step_server() {
        Outbox out;
        for (const Datagram& datagram : network.arrivals_at_server()) deliver(datagram, out);
        room.step(network.now(), out);
        for (const ConnectionId id : room.take_finished_connections()) listener.release(id);
        if (tap) std::ranges::for_each(out, tap);
        network.send_from_server(out);
    }

    void step_clients() {
        Outbox out;
        for (std::size_t i = 0; i < clients.size(); ++i) {
            for (const Datagram& datagram : network.arrivals_at_client(i)) {
                clients[i].receive(datagram.peer, datagram.bytes, network.now());
            }
            clients[i].advance(network.now(), out);
            if (tap) std::ranges::for_each(out, tap);
            network.send_from_client(i, out);
        }
    }

    /// As if the datagram had come to the server from its `peer`.
    void deliver(const Datagram& datagram, Outbox& out) {
        const Instant now = network.now();
        Arrival arrival = listener.receive(datagram.peer, datagram.bytes, now, out);
        if (const auto* id = std::get_if<ConnectionId>(&arrival))
            room.receive(*id, datagram.peer, datagram.bytes, now);
        if (auto* pending = std::get_if<PendingConnection>(&arrival)) {
            pending->during_drain = draining;
            room.admit(listener.accept(*pending, now, out), *pending, now);
        }
    }

    void run(double seconds, const std::function<void()>& before_each_tick = {}) {
        for (Tick left = ticks_in(seconds); left > 0; --left) {
            if (before_each_tick) before_each_tick();
            tick();
        }
    }

    /// False if the time runs out first.
    bool run_until(const std::function<bool()>& done, double seconds) {
        for (Tick left = ticks_in(seconds); left > 0 && !done(); --left) tick();
        return done();
    }

    const Simulation& simulation() const { return room.simulation(); }

    /// Whether the ground that a client draws is the server's, bit for bit.
    bool has_servers_ground(const Client& client) const {
        const World& world = simulation().world();
        return client.has_match() && client.world().terrain_checksum() == world.terrain_checksum() &&
               client.world().terrain() == world.terrain() &&
               client.world().broken_cells() == world.broken_cells();
    }

    VirtualNetwork network;
    Listener listener;
    Room room;
    std::deque<Client> clients;
    bool draining = false;
    /// Sees each datagram as it is sent, with its destination as `peer`.
    std::function<void(const Datagram&)> tap;
};

inline const CharacterView* character_named(const View& view, std::string_view name) {
    const auto found = std::ranges::find(view.characters, name, &CharacterView::name);
    return found == view.characters.end() ? nullptr : &*found;
}

/// Controls that change now and then, as a restless player's do.
class Fidget {
public:
    explicit Fidget(std::uint64_t seed) : random_(seed) {}

    /// Walks and jumps between two x coordinates, and keeps moving its aim.
    Input walk(const Client& client, int left, int right) {
        if (random_.chance(0.04)) input_.move = random_.chance(0.5) ? 1 : -1;
        input_.jump = random_.chance(0.01);
        input_.aim += random_.integer(-300, 300);
        const CharacterView* own =
            client.has_match() ? character_named(client.view(), client.name()) : nullptr;
        if (own == nullptr) return {};
        place_ = own->state.centre;
        if (place_.x < left) input_.move = 1;
        if (place_.x > right) input_.move = -1;
        return input_;
    }

    /// The same, with shots and carves.
    Input fight(const Client& client, int left, int right) {
        Input input = walk(client, left, right);
        input.aim = static_cast<Aim>(random_.next());
        input.fire = random_.chance(0.05);
        input.carve = random_.chance(0.02);
        input.target = place_ + Pixel{random_.integer(-60, 60), 10};
        return input;
    }

private:
    Random random_;
    Input input_;
    Pixel place_;
};

/// What each of 8 players is sent while all walk, jump and turn their aim, IPv4 and UDP headers included.
inline double walking_kilobits_per_s(const ClientOptions& options) {
    constexpr int seconds = 30;
    VirtualMatch match(classic_level());
    std::vector<Fidget> players;
    for (int i = 0; i < 8; ++i) {
        match.join(options, "rtt=100");
        players.emplace_back(i);
    }
    const std::uint64_t before = match.room.stats().bytes_sent;
    match.run(seconds, [&] {
        for (int i = 0; i < 8; ++i) match.clients[i].set_input(players[i].walk(match.clients[i], 50, 500));
    });
    return static_cast<double>(match.room.stats().bytes_sent - before) * 8 / 1000 / seconds / 8;
}

}  // namespace rubble
