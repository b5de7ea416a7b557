#include "tests/bench/measure.h"
#include "tests/bench/steer.h"
#include "tests/support/heap.h"
#include "tests/support/virtual_match.h"

namespace rubble {
namespace {

/// Adds the server's side of a minute of 8 bots on the built-in level: the simulation, encoding and
/// encryption, but no system call.
void time_room_of_bots(DebrisSolver solver, std::uint64_t seed, TickTimes& times) {
    Scenario scenario = builtin_scenario();
    scenario.setup.seed = seed;
    scenario.seeded = true;
    use_solver(scenario.setup.settings, solver);
    VirtualMatch match{Room(scenario)};
    std::vector<Bot> bots;
    for (int bot = 0; bot < 8; ++bot) {
        match.connect({});
        bots.emplace_back(seed * 8 + bot);
    }
    for (int tick = 0; tick < 60 * ticks_per_second; ++tick) {
        for (std::size_t i = 0; i < bots.size(); ++i) steer(match.clients[i], bots[i]);
        match.network.advance(duration_of(1));
        times.time([&] { match.step_server(); });
        match.step_clients();
    }
}

const Measure solvers_measure("solvers", [] {
    TickTimes pile;
    TickTimes tiers;
    for (std::uint64_t seed = 1; seed <= 2; ++seed) {
        time_room_of_bots(DebrisSolver::pile, seed, pile);
        time_room_of_bots(DebrisSolver::tiers, seed, tiers);
    }
    return std::vector<Result>{
        {"a room of 8 bots with the pile: mean tick", pile.mean_ms(), "ms"},
        {"a room of 8 bots with the tiers: mean tick", tiers.mean_ms(), "ms"},
        {"rooms on a core, against the tiers", tiers.mean_ms() / pile.mean_ms(), "x", 2}};
});

}  // namespace
}  // namespace rubble
