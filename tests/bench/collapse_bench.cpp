#include <stdexcept>

#include "common/world/disc.h"
#include "server/sim/simulation.h"
#include "tests/bench/measure.h"
#include "tests/support/virtual_match.h"

namespace rubble {
namespace {

constexpr double half_a_tick_ms = 500 * tick_seconds;

void require_pieces(const Simulation& simulation, std::size_t count) {
    if (simulation.world().pieces().size() != count)
        throw std::runtime_error("the scene has the wrong number of pieces");
}

/// Craters in the surface, caves under it, and cuts through one foot of an arch, which need a search for a
/// hold.
void time_harmless_carves(bool collapse, TickTimes& times) {
    TestLevel level = TestLevel(8192, 4096).terrain({0, 400, 8192, 4096});
    for (int x = 100; x < 8000; x += 400)
        level.terrain({x, 100, 20, 300}).terrain({x, 100, 200, 20}).terrain({x + 180, 100, 20, 300});
    level.settings.terrain.collapse = collapse;
    Simulation simulation(level.setup());
    simulation.step();
    for (int x = 100; x < 8000; x += 400) {
        for (const Pixel at :
             {Pixel{x + 10, 250}, {x + 100, 400}, {x + 300, 400}, {x, 1000}, {x + 200, 3000}}) {
            const Command carve = Carve{at, 30};
            times.time([&] { simulation.step({&carve, 1}); });
        }
    }
    require_pieces(simulation, 0);
}

/// The tick in which it is freed and the next, in which it first moves. Its edge is bitten all round.
void time_freeing(TickTimes& times) {
    TestLevel level = TestLevel(8192, 4096)
                          .terrain({0, 1000, 8192, 4096})
                          .terrain({1000, 400, 512, 512})
                          .terrain({1250, 900, 12, 100});
    for (int along = 40; along < 512; along += 70) {
        for (const Pixel at : {Pixel{along, 0}, {0, along}, {512, along}, {along, 512}}) {
            if (at != Pixel{250, 512}) carve_disc(level.level.terrain, at + Pixel{1000, 400}, 20, 0);
        }
    }
    level.settings.terrain.collapse = true;
    Simulation simulation(level.setup());
    simulation.step();
    const Command carve = Carve{{1256, 950}, 30};
    times.time([&] {
        simulation.step({&carve, 1});
        simulation.step();
    });
    require_pieces(simulation, 1);
}

/// The storm's arena, with 100 bitten rocks on threads. The commands cut them all.
std::pair<TestLevel, std::vector<Command>> hanging_rocks() {
    TestLevel level = storm_level(0);
    level.settings.terrain.collapse = true;
    std::vector<Command> cuts;
    Random random(1);
    for (int i = 0; i < 100; ++i) {
        // Each row hangs from the one above.
        const Pixel at{190 + 45 * (i % 20), 80 + 60 * (i / 20)};
        level.terrain({at.x, at.y - 48, 1, 48});
        fill_disc(level.level.terrain, at, 18);
        carve_disc(level.level.terrain, at + Pixel{random.chance(0.5) ? 17 : -17, random.integer(-10, 10)},
                   10, 0);
        cuts.emplace_back(Carve{at - Pixel{0, 30}, 11});
    }
    return {level, cuts};
}

/// The mean tick of the three seconds after the commands, in which things fall and pile up.
double mean_tick_after(const MatchSetup& setup, std::span<const Command> commands, std::size_t pieces) {
    TickTimes times;
    for (int round = 0; round < 5; ++round) {
        Simulation simulation(setup);
        simulation.step();
        for (Tick tick = 0; tick < ticks_in(3); ++tick)
            times.time([&] { simulation.step(commands.first(tick == 0 ? commands.size() : 0)); });
        require_pieces(simulation, pieces);
    }
    return times.mean_ms();
}

/// What a spectator is sent in ten seconds, long after the commands.
double bytes_at_rest(const TestLevel& level, std::span<const Command> commands, std::size_t pieces) {
    Scenario scenario = scenario_of(level);
    for (const Command& command : commands) scenario.commands.push_back({60, command});
    VirtualMatch match((Room(scenario)));
    match.join({.spectate = true});
    match.run(30);
    require_pieces(match.simulation(), pieces);
    double bytes = 0;
    match.tap = [&](const Datagram& datagram) {
        if (datagram.peer != VirtualNetwork::server()) bytes += static_cast<double>(datagram.bytes.size());
    };
    match.run(10);
    return bytes;
}

std::vector<Result> measure_collapse() {
    TickTimes with_collapse;
    TickTimes without;
    TickTimes freeing;
    for (int round = 0; round < 20; ++round) {
        time_harmless_carves(true, with_collapse);
        time_harmless_carves(false, without);
        time_freeing(freeing);
    }
    const auto [rocks, cuts] = hanging_rocks();
    const Command storm = storm_command(5);
    const double rocks_ms = mean_tick_after(rocks.setup(), cuts, cuts.size());
    const double storm_ms = mean_tick_after(storm_level(5).setup(), {&storm, 1}, 0);
    TestLevel coarse = rocks;
    coarse.settings.physics.substeps = 1;
    // A snapshot leaves out its count of edits while that is 0, so the match without pieces needs one too.
    const Command crater = Carve{{640, 640}, 11};
    return {{"a carve that frees nothing on 8192x4096: mean", with_collapse.mean_ms(), "ms"},
            {"the same without collapse", without.mean_ms(), "ms"},
            {"a carve that frees nothing, against one without collapse",
             with_collapse.mean_ms() / without.mean_ms(),
             "x",
             {},
             2},
            {"freeing a 512x512 piece: mean", freeing.mean_ms(), "ms", {}, half_a_tick_ms},
            {"freeing a 512x512 piece: worst", freeing.percentile_ms(1), "ms"},
            {"100 moving pieces: mean tick", rocks_ms, "ms"},
            {"100 moving pieces against a storm of 5040 blocks", rocks_ms / storm_ms, "x", {}, 1},
            {"the same with physics.substeps = 1",
             mean_tick_after(coarse.setup(), cuts, cuts.size()) / storm_ms, "x"},
            {"100 resting pieces: sent in 10 s, beyond what is sent without them",
             bytes_at_rest(rocks, cuts, cuts.size()) - bytes_at_rest(rocks, {&crater, 1}, 0),
             "bytes",
             {},
             0}};
}

const Measure collapse_measure("collapse", measure_collapse);

}  // namespace
}  // namespace rubble
