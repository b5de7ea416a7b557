#include <ctime>

#include <fmt/core.h>

#include "tests/bench/loopback.h"
#include "tests/bench/programs.h"
#include "tests/support/process.h"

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
    const double released_ms = busy_room_ms(Version::release);
    results.push_back({"  in the last release", tick_seconds * 1e3 / released_ms, "rooms"});
    results.push_back(
        {"rooms of 8 bots that fill a core, against that", released_ms / ms_per_tick, "times", 2});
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

const Measure rooms_measure("rooms", [] {
    std::vector<Result> results;
    measure_busy_rooms(results);
    measure_empty_rooms(builtin_scenario(), results);
    return results;
});

}  // namespace
}  // namespace rubble
