#pragma once

#include <cstdint>

#include "common/core/png.h"
#include "server/content/scenario.h"
#include "server/sim/simulation.h"

namespace rubble {

/// A picture and a tileset for fuzzed files to name.
inline MemoryFiles fuzzing_files() {
    Image image(16, 16, white);
    image.at(3, 3) = {};
    const ByteView tileset =
        bytes_of(R"(<tileset tilewidth="8" tileheight="8"><image source="a.png"/></tileset>)");
    return {{"a.png", encode_png(image)}, {"a.tsx", Bytes(tileset.begin(), tileset.end())}};
}

/// Whatever loads must also play. Large levels would only slow the fuzzer down.
inline void play_briefly(const Scenario& scenario) {
    const Rect area = scenario.setup.level->terrain.area();
    if (std::int64_t{area.width} * area.height > 1 << 20) return;
    std::vector<Command> commands{Join{"fuzzer"}, Shatter{{0, 0, 2, 2}}};
    for (const TimedCommand& timed : scenario.commands) commands.push_back(timed.command);
    Simulation simulation(scenario.setup);
    simulation.step(commands);
    simulation.step();
}

}  // namespace rubble
