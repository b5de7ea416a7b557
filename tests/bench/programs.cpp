#include "tests/bench/programs.h"

#include <algorithm>
#include <cstdlib>
#include <sstream>
#include <stdexcept>
#include <vector>

#include <fmt/core.h>

#include "tests/support/process.h"

namespace rubble {

std::string program_of(Version version, const std::string& name) {
    if (version == Version::today) return RUBBLE_BIN_DIR "/" + name;
    const std::string folder = RUBBLE_BIN_DIR "/../release";
    // The shell lets the build show its progress, and take as long as it needs.
    const std::string command =
        fmt::format("'{}/tests/scripts/build-release.sh' '{}' {}", RUBBLE_SOURCE_DIR, folder, name);
    if (std::system(command.c_str()) != 0) throw std::runtime_error("cannot build the last release");
    return folder + "/build/bin/" + name;
}

std::string path_of(const TimedScene& scene) {
    return RUBBLE_SOURCE_DIR "/tests/bench/scenes/" + scene.file;
}

TickTimes time_scene(Version version, const TimedScene& scene, int runs) {
    std::vector<std::string> arguments{program_of(version, "rubble-tick-times"), path_of(scene)};
    if (!scene.name.empty()) arguments.insert(arguments.end(), {scene.name, std::to_string(scene.count)});
    std::vector<double> least;
    for (int run = 0; run < runs; ++run) {
        const Finished finished = run_program(arguments);
        if (finished.status != 0) throw std::runtime_error(scene.name + ": " + finished.log);
        std::istringstream lines(finished.output);
        std::size_t tick = 0;
        for (double ms = 0; lines >> ms; ++tick) {
            if (tick == least.size()) least.push_back(ms);
            least[tick] = std::min(least[tick], ms);
        }
    }
    TickTimes times;
    for (const double ms : least) times.add(ms);
    return times;
}

}  // namespace rubble
