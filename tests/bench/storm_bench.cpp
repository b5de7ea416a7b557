#include <numeric>
#include <utility>

#include <fmt/core.h>

#include "server/sim/simulation.h"
#include "tests/bench/storm_baselines.h"
#include "tests/support/scenes.h"

namespace rubble {
namespace {

constexpr int blocks_a_row = 1008;

/// Says whether the debris has changed since the last call.
class DebrisWatch {
public:
    bool has_changed(const Simulation& simulation) {
        TickHashes hashes = simulation.hashes();
        return std::exchange(hash_, hashes[Subsystem::debris]) != hashes[Subsystem::debris];
    }

private:
    std::uint64_t hash_ = 0;
};

StormRun storm_in_rubble(int rows) {
    TestLevel level = storm_level(rows);

    const MatchSetup setup = level.setup();
    const Command shatter = storm_command(rows);
    const std::int64_t heap_before = heap_bytes();
    Simulation simulation(setup);
    DebrisWatch watch;
    StormRun run;
    run.play(
        heap_before,
        [&](int tick) {
            simulation.step({&shatter, tick == 0 ? 1U : 0U});
        },
        [&] { return watch.has_changed(simulation); });
    run.blocks = blocks_in(simulation.view(), setup);
    return run;
}

/// Every run is the same, so a tick's median time is free of what else the machine did in one of them.
StormRun typical_storm_in_rubble(int rows) {
    const std::array runs{storm_in_rubble(rows), storm_in_rubble(rows), storm_in_rubble(rows)};
    StormRun typical = runs[0];
    typical.times = {};
    for (int tick = 0; tick < storm_ticks; ++tick) {
        std::array ms{runs[0].times.at(tick), runs[1].times.at(tick), runs[2].times.at(tick)};
        std::ranges::sort(ms);
        typical.times.add(ms[1]);
    }
    return typical;
}

/// A heap of 20,000 blocks: its ticks while all sleep, and while one more tile falls on it.
std::pair<TickTimes, TickTimes> sleeping_heap() {
    constexpr Rect heap{1, 16, 139, 4};
    constexpr Rect one_more{70, 10, 1, 1};
    TestLevel level = TestLevel(4608, 736).terrain({0, 640, 4608, 96}).tiles(heap).tiles(one_more);
    level.settings.debris.impulse = 20;
    level.settings.debris.lifetime = 600;
    Simulation simulation(level.setup());
    simulation.step(std::array<Command, 1>{Shatter{heap}});
    for (DebrisWatch watch; watch.has_changed(simulation);) simulation.step();
    TickTimes asleep;
    for (int tick = 0; tick < storm_ticks; ++tick) asleep.time([&] { simulation.step(); });
    TickTimes stirred;
    simulation.step(std::array<Command, 1>{Shatter{one_more}});
    for (DebrisWatch watch; watch.has_changed(simulation);) stirred.time([&] { simulation.step(); });
    return {asleep, stirred};
}

class StormTable {
public:
    StormRun add(std::string_view solver, int rows, StormRun run, std::optional<double> most_lost = {}) {
        const auto name = [&](std::string_view figure) {
            return fmt::format("{}, {} blocks: {}", solver, rows * blocks_a_row, figure);
        };
        std::erase_if(run.blocks, [](const HeapBlock& block) {
            return !Rect{32, 32, 1216, 608}.contains(pixel_at(block.centre));
        });
        const auto kept = static_cast<double>(run.blocks.size());
        const std::vector<float> overlaps = overlaps_px(run.blocks);
        double heights = 0;
        for (const HeapBlock& block : run.blocks) heights += 640 - block.centre.y;
        results.insert(results.end(), {{name("mean"), run.times.mean_ms(), "ms"},
                                       {name("p99"), run.times.percentile_ms(0.99), "ms"},
                                       {name("memory"), static_cast<double>(run.peak_bytes) / 1e6, "MB"},
                                       {name("lost"), rows * blocks_a_row - kept, "blocks", {}, most_lost},
                                       {name("mean overlap"),
                                        std::accumulate(overlaps.begin(), overlaps.end(), 0.0) / kept, "px"},
                                       {name("heap height"), 2 * heights / kept, "px"},
                                       {name("asleep after"), static_cast<double>(run.ticks_until_asleep),
                                        run.ticks_until_asleep == storm_ticks ? "or more" : "ticks"}});
        return run;
    }

    std::vector<Result> results;
};

double times_as_long(const StormRun& a, const StormRun& b) {
    return a.times.mean_ms() / b.times.mean_ms();
}

std::vector<Result> measure_storms() {
    StormTable table;
    const StormRun small = table.add("Rubble", 1, typical_storm_in_rubble(1), 0);
    const StormRun large = table.add("Rubble", 10, typical_storm_in_rubble(10), 0);
    const auto [asleep, stirred] = sleeping_heap();
    const StormRun box2d = table.add("Box2D, no collisions", 5, storm_in_box2d(5, false));
    const StormRun pile = table.add("Rubble", 5, typical_storm_in_rubble(5), 0);
    const StormRun chipmunk = table.add("Chipmunk", 5, storm_in_chipmunk(5, Collide::once_touched));
    const StormRun always = table.add("Chipmunk, solid at once", 5, storm_in_chipmunk(5, Collide::always));
    table.add("Box2D, no collisions", 1, storm_in_box2d(1, false));
    table.add("Chipmunk", 1, storm_in_chipmunk(1, Collide::once_touched));
    table.results.insert(
        table.results.end(),
        {{"5040 blocks against Box2D, whose blocks ignore each other", times_as_long(box2d, pile), "x faster",
          10},
         {"5040 blocks against Chipmunk", times_as_long(chipmunk, pile), "x faster", 25},
         {"5040 blocks against Chipmunk, solid at once", times_as_long(always, pile), "x faster", 25},
         {"5040 blocks: p99 against the mean",
          pile.times.percentile_ms(0.99) / pile.times.mean_ms(),
          "x",
          {},
          4},
         {"time of 10080 blocks against 1008", times_as_long(large, small), "x", {}, 20},
         {"memory of each of 10080 blocks",
          static_cast<double>(large.peak_bytes) / (10 * blocks_a_row),
          "B",
          {},
          1000},
         {"20000 sleeping blocks", asleep.mean_ms(), "ms"},
         {"20000 sleeping blocks while 36 fall on them", stirred.mean_ms(), "ms"},
         {"20000 sleeping blocks against the storm of 1008",
          asleep.mean_ms() / small.times.mean_ms(),
          "x",
          {},
          1}});
    return table.results;
}

std::vector<Result> measure_slow_baselines() {
    StormTable table;
    // Five rows of colliding blocks would take many minutes.
    table.add("Box2D, solid at once", 1, storm_in_box2d(1, true));
    table.add("Chipmunk, no collisions", 5, storm_in_chipmunk(5, Collide::never));
    return table.results;
}

const Measure storm_measure("storm", measure_storms);
const Measure slow_baselines_measure("storm-slow-baselines", measure_slow_baselines);

}  // namespace
}  // namespace rubble
