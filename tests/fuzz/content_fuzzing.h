#pragma once

#include <cstdint>

#include "common/core/error.h"
#include "common/core/png.h"
#include "server/content/scenario.h"
#include "server/host/config/options.h"
#include "server/tools/scenario_runner.h"

namespace rubble {

/// A picture, a tileset and a sound for fuzzed files to name.
inline MemoryFiles fuzzing_files() {
    Image image(16, 16, white);
    image.at(3, 3) = {};
    const ByteView tileset =
        bytes_of(R"(<tileset tilewidth="8" tileheight="8"><image source="a.png"/></tileset>)");
    constexpr char wav[] =
        "RIFF\x26\0\0\0WAVEfmt \x10\0\0\0\1\0\1\0\x40\x1f\0\0\x40\x1f\0\0\1\0\x08\0data\2\0\0\0xy";
    return {{"a.png", encode_png(image)},
            {"a.wav", Bytes(std::begin(wav), std::end(wav) - 1)},
            {"a.tsx", Bytes(tileset.begin(), tileset.end())}};
}

/// Whatever loads must also play. Large levels would only slow the fuzzer down.
inline void play_briefly(const Scenario& scenario) {
    const Rect area = scenario.setup.level->terrain.area();
    if (std::int64_t{area.width} * area.height > 1 << 20) return;
    Scenario brief{.setup = scenario.setup,
                   .commands = {{0, Join{"fuzzer"}}, {0, Shatter{{0, 0, 2, 2}}}},
                   .expectations = scenario.expectations};
    for (const TimedCommand& timed : scenario.commands) brief.commands.push_back({0, timed.command});
    for (Expectation& expectation : brief.expectations) expectation.tick = 1;
    run_scenario(brief, {.ticks = 2});
}

/// Reads each option as a flag or a number, and opens none of the files that they name.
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
