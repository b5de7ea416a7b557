#pragma once

#include <cstdint>
#include <string>

#include "tests/bench/measure.h"

// Today's programs and the last release's, for measures that compare the two.
namespace rubble {

enum class Version : std::uint8_t { today, release };

/// The path of a program such as "rubble-server". The release's is built from git if it has not been.
std::string program_of(Version version, const std::string& name);

/// A scenario of tests/bench/scenes, and the scene that its rules should make, if they have several.
struct TimedScene {
    std::string file;
    std::string name;
    int count = 0;
};

/// No tick should take longer, and ten times the things no more than this many times as long.
inline constexpr double slowest_tick_ms = 50;
inline constexpr double most_growth = 12;

inline TimedScene tenth_of(TimedScene scene) {
    scene.count /= 10;
    return scene;
}

std::string path_of(const TimedScene& scene);

/// The simulation's ticks. Every run is the same, so each tick is given its least time of that many runs.
TickTimes time_scene(Version version, const TimedScene& scene, int runs);

}  // namespace rubble
