#include "tests/bench/loopback.h"
#include "tests/support/scenes.h"

namespace rubble {
namespace {

constexpr int crowd_size = 64;
constexpr int crowd_storm_rows = 5;
constexpr Tick crowd_storm_tick = 300;
constexpr Tick crowd_storm_length = 300;

Scenario crowded_storm() {
    TestLevel arena = storm_level(crowd_storm_rows);
    for (int spawn = 0; spawn < crowd_size; ++spawn) arena.level.spawns.push_back({{100 + 17 * spawn, 620}});
    return {.setup = arena.setup(),
            .seeded = true,
            .commands = {{crowd_storm_tick, storm_command(crowd_storm_rows)}}};
}

TickTimes storm_with_nobody(const Scenario& scenario) {
    Simulation simulation(scenario.setup);
    std::vector<Command> commands{storm_command(crowd_storm_rows)};
    TickTimes times;
    for (Tick tick = 0; tick < crowd_storm_length; ++tick, commands.clear())
        times.time([&] { simulation.step(commands); });
    return times;
}

/// The server has one core, and the clients another.
const Measure crowd_measure("crowd", [] {
    const Scenario scenario = crowded_storm();
    const TickTimes alone = storm_with_nobody(scenario);
    LoopbackServer server(scenario, 1);
    const OnOneCore second(1);
    LoopbackPlayers players(server.endpoint());
    const Client& witness = players.add(0, false);
    for (int player = 1; player < crowd_size; ++player) players.add(0, false);

    // Counting the server's own ticks starts the measure just before the storm, however far behind clients
    // are.
    players.play_until([&] { return server.ticks_played() >= crowd_storm_tick - 15; });
    server.take_ticks();
    if (!players.all_playing() || server.ticks_played() >= crowd_storm_tick) {
        throw std::runtime_error("the clients were not ready for the storm; the machine is too busy");
    }
    const double bytes_before = witness.stats().connection.bytes_received;
    double blocks = 0;
    players.play_until([&] {
        double seen = 0;
        for (const BurstView& burst : witness.view().bursts) seen += burst.blocks.size();
        blocks = std::max(blocks, seen);
        return server.ticks_played() >= crowd_storm_tick + crowd_storm_length;
    });
    const LoopbackServer::Ticks ticks = server.take_ticks();
    const double bytes = witness.stats().connection.bytes_received - bytes_before;

    return std::vector<Result>{
        {"64 clients and a storm: 99th-percentile tick, by the clock",
         ticks.wall.percentile_ms(0.99),
         "ms",
         {},
         tick_seconds * 1e3},
        {"64 clients and a storm: 99th-percentile tick, CPU", ticks.cpu.percentile_ms(0.99), "ms"},
        {"64 clients and a storm: mean tick, CPU", ticks.cpu.mean_ms(), "ms"},
        {"64 clients and a storm: worst tick, CPU", ticks.cpu.percentile_ms(1), "ms"},
        {"the storm's simulation alone: 99th-percentile tick, CPU", alone.percentile_ms(0.99), "ms"},
        {"the storm's simulation alone: mean tick, CPU", alone.mean_ms(), "ms"},
        {"64 clients and a storm: 99th-percentile tick against none",
         ticks.cpu.percentile_ms(0.99) / alone.percentile_ms(0.99),
         "times",
         {},
         2.5},
        {"64 clients and a storm: sent to each", bytes * 8e-3 / (ticks.count * tick_seconds), "kbit/s"},
        {"64 clients and a storm: blocks that a client sees", blocks, "blocks", 5040}};
});

}  // namespace
}  // namespace rubble
