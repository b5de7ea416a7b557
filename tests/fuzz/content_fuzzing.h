#pragma once

#include <cstdint>

#include "common/core/error.h"
#include "common/core/png.h"
#include "server/content/scenario.h"
#include "server/host/options.h"
#include "server/replay/scenario_runner.h"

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
    Scenario brief{.setup = scenario.setup, .expectations = scenario.expectations};
    for (Command& command : commands) brief.commands.push_back({0, std::move(command)});
    for (Expectation& expectation : brief.expectations) expectation.tick = 1;
    run_scenario(brief, {.ticks = 2});
}

/// Reads each option in each way, and opens none of the files that they name.
inline void read_every_option(const OptionValues& values) {
    for (const ServerOption& option : server_options()) {
        try {
            option.kind == OptionKind::flag ? values.flag(option.name)
                                            : values.number(option.name, 0, 1000).has_value();
        } catch (const InputError&) {
            continue;
        }
    }
}

}  // namespace rubble
