#include <unistd.h>

#include "common/net/handshake.h"
#include "server/host/udp/datagram_io.h"
#include "tests/bench/loopback.h"

namespace rubble {
namespace {

constexpr double flood_seconds = 5;
constexpr int junk_per_ms = 52;

/// Equal parts of noise, connect requests that must be answered, requests with bad cookies, and data for no
/// connection.
Outbox junk_for(const Endpoint& server, Random& random) {
    Outbox junk;
    for (int number = 0; number < junk_per_ms; ++number) {
        Bytes bytes(random.integer(130, max_datagram_bytes));
        for (std::uint8_t& byte : bytes) byte = static_cast<std::uint8_t>(random.next());
        if (number % 4 == 1) bytes = write_connect_request({});
        if (number % 4 == 2) bytes[0] = static_cast<std::uint8_t>(DatagramType::request);
        if (number % 4 == 3) bytes[0] = static_cast<std::uint8_t>(DatagramType::data);
        junk.push_back({server, std::move(bytes)});
    }
    return junk;
}

struct FloodTotals {
    double datagrams_per_s = 0;
    double cpu_ms = 0;
};

FloodTotals flood(const Endpoint& server) {
    Random random(1);
    const Outbox junk = junk_for(server, random);
    const int descriptor = socket(AF_INET, SOCK_DGRAM, 0);
    const Instant began = std::chrono::steady_clock::now();
    double sent = 0;
    for (int ms = 0; ms < flood_seconds * 1e3; ++ms) {
        std::this_thread::sleep_until(began + std::chrono::milliseconds(ms));
        sent += junk.size() - send_datagrams(descriptor, junk);
    }
    close(descriptor);
    return {sent / to_seconds(std::chrono::steady_clock::now() - began), TickTimes::thread_cpu_ms()};
}

/// Eight bots play, first in peace and then in the flood. The server has one core, and all else another.
const Measure flood_measure("flood", [] {
    LoopbackServer server(builtin_scenario(), 1);
    const OnOneCore second(1);
    LoopbackPlayers players(server.endpoint());
    const Client& witness = players.add(0, true);
    for (int player = 1; player < 8; ++player) players.add(0, true);
    players.play_until([&] { return players.all_playing(); });
    players.play_for(1);
    double cpu_before_ms = other_threads_cpu_ms();
    players.play_for(flood_seconds);
    const double peace_cpu_ms = other_threads_cpu_ms() - cpu_before_ms;

    FloodTotals totals;
    cpu_before_ms = other_threads_cpu_ms();
    const double tick_before = witness.view_time();
    const Instant began = std::chrono::steady_clock::now();
    std::jthread flooder([&] { totals = flood(server.endpoint()); });
    players.play_for(1);
    const Instant connected = std::chrono::steady_clock::now();
    players.add(0, true);
    players.play_until([&] { return players.all_playing(); });
    const double join_s = to_seconds(std::chrono::steady_clock::now() - connected);
    players.play_until([&] { return to_seconds(std::chrono::steady_clock::now() - began) >= flood_seconds; });
    const double ticks_per_s =
        (witness.view_time() - tick_before) / to_seconds(std::chrono::steady_clock::now() - began);
    flooder.join();
    const double flood_cpu_ms = other_threads_cpu_ms() - cpu_before_ms - totals.cpu_ms;

    return std::vector<Result>{
        {"junk sent", totals.datagrams_per_s, "datagrams/s", 50'000},
        {"ticks that a player sees in the flood", ticks_per_s, "Hz", 59.5},
        {"datagrams that a player loses in the flood", witness.stats().connection.outgoing_loss * 100, "%"},
        {"joining in the flood, level included", join_s, "s", {}, flood_seconds - 1},
        {"the server's CPU in peace", peace_cpu_ms / flood_seconds / 10, "% of a core"},
        {"the server's CPU in the flood", flood_cpu_ms / flood_seconds / 10, "% of a core"}};
});

}  // namespace
}  // namespace rubble
