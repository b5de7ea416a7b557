#include <stdexcept>

#include "common/core/random.h"
#include "common/world/disc.h"
#include "server/sim/simulation.h"
#include "tests/bench/measure.h"
#include "tests/support/scenes.h"

namespace rubble {
namespace {

constexpr int stress_scene_px = 400;

/// Deep ground with a row of arches on it, and perhaps full of caves that overhang each other.
TestLevel arches_on_ground(Pixel size, bool stress, bool has_caves = false) {
    TestLevel level = TestLevel(size.x, size.y).terrain({0, 400, size.x, size.y});
    for (int x = 100; x + 300 <= size.x; x += stress_scene_px)
        level.terrain({x, 100, 20, 300}).terrain({x, 100, 120, 20}).terrain({x + 100, 100, 20, 300});
    Random random(1);
    for (int i = 0; has_caves && i < size.x * size.y / 60'000; ++i)
        carve_disc(level.level.terrain, {random.integer(0, size.x), random.integer(550, size.y)},
                   random.integer(30, 70), 4);
    level.settings.terrain.collapse = true;
    level.settings.terrain.stress = stress;
    return level;
}

struct CarveCosts {
    /// Of a carve's tick, and of all that the next ticks take beyond idle ones.
    double carve_ms = 0;
    double idle_ms = 0;
};

/// Craters, caves, and cuts through one foot of an arch, which all stands. `copies` matches share the carves.
CarveCosts time_carves_under_load(const TestLevel& level, int copies) {
    constexpr int ticks = 10;
    const MatchSetup setup = level.setup();
    const Rect bounds = level.level.bounds;
    TickTimes carves;
    TickTimes idle;
    for (int copy = 0; copy < copies; ++copy) {
        Simulation simulation(setup);
        simulation.step();
        const auto play = [&](std::span<const Command> commands) {
            for (int tick = 0; tick < ticks; ++tick)
                simulation.step(commands.first(tick == 0 ? commands.size() : 0));
        };
        for (int x = 100; x + 300 <= bounds.width; x += stress_scene_px) {
            for (const Pixel at : {Pixel{x + 10, 250},
                                   {x + 60, 400},
                                   {x + 220, 400},
                                   {x, 600},
                                   {x + 200, bounds.height - 100}}) {
                const Command carve = Carve{at, 30};
                carves.time([&] { play({&carve, 1}); });
                idle.time([&] { play({}); });
            }
        }
        if (!simulation.world().pieces().empty()) throw std::runtime_error("something fell");
    }
    const double idle_ms = idle.mean_ms() / ticks;
    return {carves.mean_ms() - (ticks - 1) * idle_ms, idle_ms};
}

const Measure stress_measure("stress", [] {
    constexpr Pixel large{8'192, 4'096};
    const CarveCosts with = time_carves_under_load(arches_on_ground(large, true), 10);
    const CarveCosts without = time_carves_under_load(arches_on_ground(large, false), 10);
    const CarveCosts small = time_carves_under_load(arches_on_ground({800, 800}, true), 100);
    const CarveCosts caves = time_carves_under_load(arches_on_ground(large, true, true), 2);
    return std::vector<Result>{
        {"a carve on 8192x4096 with stress, and the examination that follows", with.carve_ms, "ms"},
        {"the same against one without stress", with.carve_ms / without.carve_ms, "x", {}, 3},
        {"the same against one on 800x800", with.carve_ms / small.carve_ms, "x", {}, 1.1},
        {"the same carve among 560 caves, where all the ground overhangs", caves.carve_ms, "ms"},
        {"a tick in which nobody touches the ground, beyond one without stress",
         with.idle_ms - without.idle_ms,
         "ms",
         {},
         0.0002}};
});

}  // namespace
}  // namespace rubble
