// How the time of a tick grows with what is in it: each scene at one size, and at a tenth of that.

#include <fstream>
#include <regex>
#include <string>
#include <vector>

#include <fmt/core.h>

#include "tests/bench/measure.h"
#include "tests/bench/programs.h"

namespace rubble {
namespace {

void add_growth(std::vector<Result>& results, const TimedScene& scene, int runs,
                double at_most = most_growth) {
    const TickTimes small = time_scene(Version::today, tenth_of(scene), runs);
    const TickTimes large = time_scene(Version::today, scene, runs);
    const std::string name = fmt::format("{}, {}", scene.name, scene.count);
    results.insert(results.end(),
                   {{name + ": mean tick", large.mean_ms(), "ms"},
                    {name + ": worst tick", large.percentile_ms(1), "ms", {}, slowest_tick_ms},
                    {name + ": against a tenth", large.mean_ms() / small.mean_ms(), "x", {}, at_most}});
}

/// The scenes that a scenario's rules declare, by the lines that match. The groups are the name, and perhaps
/// a count.
std::vector<TimedScene> scenes_in(const std::string& stem, const std::string& pattern, int count = 0) {
    const std::regex declaration(pattern);
    std::vector<TimedScene> scenes;
    std::ifstream rules(path_of({stem + ".lua"}));
    std::smatch match;
    for (std::string line; std::getline(rules, line);) {
        if (std::regex_search(line, match, declaration))
            scenes.push_back({stem + ".toml", match[1], count != 0 ? count : std::stoi(match[2])});
    }
    return scenes;
}

const Measure entities_measure("entities", [] {
    std::vector<Result> results;
    for (const char* name : {"attributes", "touches", "kinematic", "jointed"})
        add_growth(results, {"bodies.toml", name, 2000}, 3);
    add_growth(results, {"bodies.toml", "pieces", 1000}, 3, 20);
    return results;
});

const Measure features_measure("features", [] {
    std::vector<Result> results;
    for (const TimedScene& scene : scenes_in("features", R"(^scenes\.(\w+) = \{most = (\d+))"))
        add_growth(results, scene, 2);
    return results;
});

const Measure settling_features_measure("features-settling", [] {
    std::vector<Result> results;
    add_growth(results, {"settling.toml", "digging", 2000}, 2);
    add_growth(results, {"settling.toml", "building", 2000}, 2);
    add_growth(results, {"settling.toml", "dug_pieces", 1000}, 2);
    add_growth(results, {"settling.toml", "blasted_blocks", 550}, 2);
    return results;
});

const Measure calls_measure("calls", [] {
    std::vector<Result> results;
    for (const TimedScene& scene : scenes_in("calls", R"(^calls\.(\w+) =)", 2000))
        results.push_back({scene.name + ": worst tick",
                           time_scene(Version::today, scene, 2).percentile_ms(1),
                           "ms",
                           {},
                           slowest_tick_ms});
    return results;
});

}  // namespace
}  // namespace rubble
