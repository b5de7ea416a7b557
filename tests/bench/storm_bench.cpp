#include <map>

#include <fmt/core.h>

#include "server/sim/simulation.h"
#include "tests/bench/storm_baselines.h"
#include "tests/support/scenes.h"

namespace rubble {
namespace {

constexpr int blocks_a_row = 1008;

StormRun storm_in_rubble(int rows, bool all_light) {
    TestLevel level = storm_level(rows);
    if (all_light) level.settings.debris.rigid_budget = 0;
    const MatchSetup setup = level.setup();
    const Command shatter = storm_command(rows);
    const std::int64_t heap_before = heap_bytes();
    Simulation simulation(setup);
    StormRun run;
    run.play(heap_before, [&](int tick) { simulation.step({&shatter, tick == 0 ? 1U : 0U}); });
    run.lost = rows * blocks_a_row;
    for (const BurstView& burst : simulation.view().bursts) {
        for (const BlockView& block : burst.blocks) {
            run.lost -=
                is_inside_storm_arena(1.0 * block.x / block_steps_per_px, 1.0 * block.y / block_steps_per_px)
                    ? 1
                    : 0;
        }
    }
    return run;
}

class StormTable {
public:
    StormRun add(std::string_view solver, int rows, StormRun run, bool must_lose_none = false) {
        const auto name = [&](std::string_view figure) {
            return fmt::format("{}, {} blocks: {}", solver, rows * blocks_a_row, figure);
        };
        results.push_back({name("mean"), run.times.mean_ms(), "ms"});
        results.push_back({name("p99"), run.times.percentile_ms(0.99), "ms"});
        results.push_back({name("worst"), run.times.percentile_ms(1), "ms"});
        results.push_back({name("memory"), static_cast<double>(run.peak_bytes) / 1e6, "MB"});
        results.push_back({name("lost"),
                           static_cast<double>(run.lost),
                           "blocks",
                           {},
                           must_lose_none ? std::optional(0.0) : std::nullopt});
        return run;
    }

    std::vector<Result> results;
};

std::vector<Result> measure_storms() {
    StormTable table;
    std::map<int, StormRun> light;
    std::map<int, StormRun> standard;
    std::map<int, StormRun> box2d;
    std::map<int, StormRun> chipmunk;
    storm_in_rubble(1, false);  // Warms the caches and the allocator.
    for (const int rows : {1, 5, 10}) {
        light[rows] = table.add("Rubble, all light", rows, storm_in_rubble(rows, true), true);
        standard[rows] = table.add("Rubble, defaults", rows, storm_in_rubble(rows, false), true);
        chipmunk[rows] = table.add("Chipmunk", rows, storm_in_chipmunk(rows, true));
        // Box2D takes many minutes over the largest storm.
        if (rows < 10) box2d[rows] = table.add("Box2D", rows, storm_in_box2d(rows, false));
    }
    const auto ratio = [](const StormRun& a, const StormRun& b) {
        return a.times.mean_ms() / b.times.mean_ms();
    };
    table.results.insert(
        table.results.end(),
        {{"all light against Box2D, 5040 blocks", ratio(box2d[5], light[5]), "x faster", 50},
         {"all light against Chipmunk, 5040 blocks", ratio(chipmunk[5], light[5]), "x faster", 10},
         {"defaults against Box2D, 5040 blocks", ratio(box2d[5], standard[5]), "x faster", 20},
         {"time of 10080 light blocks against 1008", ratio(light[10], light[1]), "x", {}, 12},
         {"memory of 10080 light blocks against 1008",
          static_cast<double>(light[10].peak_bytes) / static_cast<double>(light[1].peak_bytes),
          "x",
          {},
          12}});
    return table.results;
}

std::vector<Result> measure_slow_baselines() {
    StormTable table;
    // Five rows of colliding blocks would take many minutes.
    for (const int rows : {1, 2}) table.add("Box2D, blocks collide", rows, storm_in_box2d(rows, true));
    table.add("Chipmunk, default tree", 5, storm_in_chipmunk(5, false));
    return table.results;
}

const Measure storm_measure("storm", measure_storms);
const Measure slow_baselines_measure("storm-slow-baselines", measure_slow_baselines);

}  // namespace
}  // namespace rubble
