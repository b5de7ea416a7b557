// The same scenarios in today's simulation and in the last release's, built alike.

#include <algorithm>
#include <string>
#include <vector>

#include "tests/bench/measure.h"
#include "tests/bench/programs.h"

namespace rubble {
namespace {

struct Comparison {
    std::string title;
    TimedScene scene;
    double times_faster = 1;
    /// The release takes many seconds over some scenes.
    int runs = 3;
    bool by_worst_tick = false;
};

std::vector<Result> compare_with_release(const std::vector<Comparison>& comparisons) {
    std::vector<Result> results;
    for (const Comparison& each : comparisons) {
        const auto ms_in = [&](Version version) {
            const TickTimes times = time_scene(
                version, each.scene, version == Version::today ? std::max(each.runs, 3) : each.runs);
            return each.by_worst_tick ? times.percentile_ms(1) : times.mean_ms();
        };
        const double then = ms_in(Version::release);
        const double now = ms_in(Version::today);
        const std::string name = each.title + (each.by_worst_tick ? ": worst tick" : ": mean tick");
        results.insert(results.end(), {{name, now, "ms"},
                                       {"  in the last release", then, "ms"},
                                       {name + ", against that", then / now, "x faster", each.times_faster}});
    }
    return results;
}

const Measure bodies_measure("bodies", [] {
    return compare_with_release({{"2000 falling balls", {"bodies.toml", "balls", 2000}, 15, 1},
                                 {"random calls", {"chaos.toml"}, 40, 1, true},
                                 {"1000 falling crates", {"bodies.toml", "crates", 1000}, 2.5},
                                 {"100 falling rocks", {"bodies.toml", "rocks", 100}, 2.5}});
});

const Measure storm_release_measure("storm-release", [] {
    return compare_with_release({{"a storm of 5040 blocks", {"storm.toml"}, 1.5, 9}});
});

}  // namespace
}  // namespace rubble
