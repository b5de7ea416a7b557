#include <ctime>

#include <unistd.h>

#include "server/host/udp/datagram_io.h"
#include "tests/bench/loopback.h"
#include "tests/bench/programs.h"
#include "tests/support/process.h"
#include "tests/support/virtual_network.h"

namespace rubble {
namespace {

constexpr int bots_per_room = 8;

/// The CPU time that a whole server takes for a room's tick, on one core, with real clients on another.
double busy_room_ms(Version version) {
    constexpr int rooms = 8;
    constexpr double seconds = 10;
    std::vector<std::string> command{program_of(version, "rubble-server"), "--listen=127.0.0.1:0",
                                     "--threads=1", "--seed=1"};
    for (int room = 0; room < rooms; ++room) command.push_back(fmt::format("--room={}", room));
    std::optional<OnOneCore> core(0);
    Process server(command);
    core.reset();
    core.emplace(1);
    const auto port = static_cast<std::uint16_t>(std::stoi(server.wait_for(R"(listening on \S+:(\d+))")));
    LoopbackPlayers players({ipv4_address({127, 0, 0, 1}), port});
    for (int bot = 0; bot < rooms * bots_per_room; ++bot) players.add(bot % rooms, true);
    players.play_until([&] { return players.all_playing(); });

    const auto cpu_ms = [&] {
        clockid_t clock{};
        timespec used{};
        if (clock_getcpuclockid(server.pid(), &clock) != 0 || clock_gettime(clock, &used) != 0)
            throw std::runtime_error("cannot read the server's CPU time");
        return static_cast<double>(used.tv_sec) * 1e3 + static_cast<double>(used.tv_nsec) / 1e6;
    };
    const double before_ms = cpu_ms();
    players.play_for(seconds);
    return (cpu_ms() - before_ms) / (rooms * seconds * ticks_per_second);
}

void measure_busy_rooms(std::vector<Result>& results) {
    const double ms_per_tick = busy_room_ms(Version::today);
    results.push_back({"a room of 8 bots: the whole server's CPU a tick", ms_per_tick * 1e3, "us"});
    results.push_back({"rooms of 8 bots that fill a core", tick_seconds * 1e3 / ms_per_tick, "rooms"});
    results.push_back({"against the release", busy_room_ms(Version::release) / ms_per_tick, "times", 2});
}

void measure_empty_rooms(const Scenario& scenario, std::vector<Result>& results) {
    constexpr int rooms = 256;
    const double heap_before = heap_bytes();
    const LoopbackServer server(scenario, rooms);
    std::this_thread::sleep_for(std::chrono::seconds(1));
    const double before_ms = other_threads_cpu_ms();
    std::this_thread::sleep_for(std::chrono::seconds(2));
    results.push_back(
        {"a server of 256 empty rooms: CPU", (other_threads_cpu_ms() - before_ms) / 20, "% of a core"});
    results.push_back({"an empty room: memory", (heap_bytes() - heap_before) / rooms / 1e6, "MB"});
}

/// A room whose bots play in virtual time, between the server's turns, so that they take no core from it.
class TurnTakingRoom {
public:
    explicit TurnTakingRoom(const Scenario& scenario) : room_(scenario) {
        for (int bot = 0; bot < bots_per_room; ++bot) {
            network_.add_client();
            clients_.emplace_back(ClientOptions{.connect = {.server = VirtualNetwork::server()}},
                                  network_.now());
            bots_.emplace_back(scenario.setup.seed * bots_per_room + bot);
        }
    }

    void play_bots() {
        network_.send_from_server(out_);
        network_.advance(duration_of(1));
        for (std::size_t at = 0; at < clients_.size(); ++at) {
            for (const Datagram& datagram : network_.arrivals_at_client(at))
                clients_[at].receive(datagram.peer, datagram.bytes, network_.now());
            steer(clients_[at], bots_[at]);
            clients_[at].advance(network_.now(), out_);
            network_.send_from_client(at, out_);
        }
    }

    /// A copy of each datagram goes through a real socket, so that the system's share counts too.
    void serve(int socket, const Endpoint& sink) {
        const Instant now = network_.now();
        for (const Datagram& datagram : network_.arrivals_at_server()) {
            const Arrival arrival = listener_.receive(datagram.peer, datagram.bytes, now, out_);
            if (const auto* id = std::get_if<ConnectionId>(&arrival))
                room_.receive(*id, datagram.peer, datagram.bytes, now);
            if (const auto* pending = std::get_if<PendingConnection>(&arrival))
                room_.admit(listener_.accept(*pending, now, out_), *pending, now);
        }
        room_.step(now, out_);
        Outbox copies = out_;
        for (Datagram& copy : copies) copy.peer = sink;
        send_datagrams(socket, copies);
    }

private:
    VirtualNetwork network_;
    Listener listener_;
    Room room_;
    std::vector<Client> clients_;
    std::vector<Bot> bots_;
    Outbox out_;
};

/// The same rooms are ticked by one thread and by two, in turns of two ticks, since snapshots go every other.
void measure_scaling(Scenario scenario, std::vector<Result>& results) {
    constexpr int warm_up_ticks = 180;
    std::vector<TurnTakingRoom> rooms;
    for (scenario.setup.seed = 0; scenario.setup.seed < 32; ++scenario.setup.seed)
        rooms.emplace_back(scenario);
    const int descriptor = socket(AF_INET, SOCK_DGRAM, 0);
    sockaddr_in address{AF_INET, 0, {htonl(INADDR_LOOPBACK)}};
    socklen_t size = sizeof(address);
    auto* const raw_address = reinterpret_cast<sockaddr*>(&address);
    if (bind(descriptor, raw_address, size) != 0 || getsockname(descriptor, raw_address, &size) != 0) {
        throw std::runtime_error("cannot open a loopback socket");
    }

    std::atomic<std::size_t> next_room;
    const auto serve_rooms = [&, sink = endpoint_of(raw_address)](int core) {
        const OnOneCore own(core);
        for (std::size_t at = next_room++; at < rooms.size(); at = next_room++)
            rooms[at].serve(descriptor, sink);
    };
    std::array<double, 2> seconds{};
    for (int tick = 0; tick < warm_up_ticks + 600; ++tick) {
        for (TurnTakingRoom& room : rooms) room.play_bots();
        const int helpers = tick / 2 % 2;
        next_room = 0;
        const Instant began = std::chrono::steady_clock::now();
        {
            std::jthread helper;
            if (helpers == 1) helper = std::jthread(serve_rooms, 1);
            serve_rooms(0);
        }
        if (tick >= warm_up_ticks) seconds[helpers] += to_seconds(std::chrono::steady_clock::now() - began);
    }
    close(descriptor);
    results.push_back({"32 rooms of 8 bots: two cores against one", seconds[0] / seconds[1], "times", 1.7});
}

const Measure rooms_measure("rooms", [] {
    const Scenario scenario = builtin_scenario();
    std::vector<Result> results;
    measure_busy_rooms(results);
    measure_empty_rooms(scenario, results);
    measure_scaling(scenario, results);
    return results;
});

}  // namespace
}  // namespace rubble
