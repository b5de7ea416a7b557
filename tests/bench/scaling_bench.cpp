// How the time of a tick grows with what is in it: each scene at one size, and at ten times that.

#include <string>
#include <vector>

#include <fmt/core.h>

#include "tests/bench/measure.h"
#include "tests/bench/programs.h"

namespace rubble {
namespace {

struct Growth {
    std::string title;
    /// At the larger size.
    TimedScene scene;
    double at_most = 12;
};

std::vector<Result> measure_growth(const std::vector<Growth>& scenes) {
    std::vector<Result> results;
    for (const Growth& each : scenes) {
        TimedScene tenth = each.scene;
        tenth.count /= 10;
        const TickTimes small = time_scene(Build::today, tenth, 3);
        const TickTimes large = time_scene(Build::today, each.scene, 3);
        const std::string name = fmt::format("{} {}", each.scene.count, each.title);
        results.insert(
            results.end(),
            {{name + ": mean tick", large.mean_ms(), "ms"},
             {name + ": worst tick", large.percentile_ms(1), "ms", {}, 50},
             {name + ", against a tenth", large.mean_ms() / small.mean_ms(), "x", {}, each.at_most}});
    }
    return results;
}

const Measure entities_measure("entities", [] {
    return measure_growth({{"given an attribute every tick", {"bodies.toml", "attributes", 2000}},
                           {"still, with on_touch", {"bodies.toml", "touches", 2000}},
                           {"kinematic", {"bodies.toml", "kinematic", 2000}},
                           {"jointed", {"bodies.toml", "jointed", 2000}},
                           {"pieces piling up", {"bodies.toml", "pieces", 1000}, 20}});
});

}  // namespace
}  // namespace rubble
