#include <fstream>

#include <fmt/core.h>

#include "common/core/files.h"
#include "common/core/png.h"
#include "server/sim/simulation.h"
#include "tests/bench/measure.h"
#include "tests/support/process.h"
#include "tests/support/scenes.h"

namespace rubble {
namespace {

/// Ground from y = 200 down, with crates and blocks lying along the first 550 px of it. They make each
/// carve there rebuild colliders and the distance field, which are not kept for ground that nothing is near.
MatchSetup littered_ground(int width, int height) {
    TestLevel level = TestLevel(width, height).terrain({0, 200, width, height}).tiles({1, 5, 15, 1});
    for (int x = 40; x < 520; x += 60) level.prop({x, 188, 12, 12});
    level.settings.debris.blocks_per_side = 2;
    level.settings.debris.impulse = 0;
    return level.setup();
}

/// Times the whole tick of each of a row of carves.
void time_carves(const MatchSetup& setup, TickTimes& times) {
    Simulation simulation(setup);
    const Command shatter = Shatter{{1, 5, 15, 1}};
    simulation.step({&shatter, 1});
    for (int x = 50; x < 500; x += 50) {
        for (int tick = 0; tick < 30; ++tick) simulation.step();
        const Command carve = Carve{{x, 200}, 30};
        times.time([&] {
            simulation.step({&carve, 1});
            // The field is rebuilt when the blocks that the carve woke next move.
            simulation.step();
        });
    }
}

std::vector<Result> measure_carves() {
    const MatchSetup small = littered_ground(550, 400);
    const MatchSetup large = littered_ground(8192, 4096);
    TickTimes on_small;
    TickTimes on_large;
    for (int round = 0; round < 30; ++round) {
        time_carves(small, on_small);
        time_carves(large, on_large);
    }
    return {{"a carve on 550x400: mean", on_small.mean_ms(), "ms"},
            {"a carve on 550x400: p99", on_small.percentile_ms(0.99), "ms"},
            {"a carve on 8192x4096: mean", on_large.mean_ms(), "ms"},
            {"a carve on 8192x4096: p99", on_large.percentile_ms(0.99), "ms"},
            {"a carve on 8192x4096 against 550x400", on_large.mean_ms() / on_small.mean_ms(), "x", {}, 1.5}};
}

Image rolling_ground(int width, int height) {
    Image image(width, height);
    for (int x = 0; x < width; ++x) {
        const int surface = height / 4 + round_to_int(200 * sin_cos_degrees(x / 3.0).sin);
        for (int y = surface; y < height; ++y) image.at(x, y) = {122, 92, 58, 255};
    }
    return image;
}

double status_megabytes(int pid, const std::string& key) {
    std::ifstream status(fmt::format("/proc/{}/status", pid));
    std::string word;
    while (status >> word && word != key) {
    }
    double kibibytes = 0;
    status >> kibibytes;
    return kibibytes * 1024 / 1e6;
}

/// A real server that records, after a bot has joined and played.
std::vector<Result> measure_server_memory() {
    const TemporaryFolder folder;
    write_file(folder / "ground.png", encode_png(rolling_ground(8192, 4096)));
    const std::string programs = RUBBLE_BIN_DIR;
    Process server({programs + "/rubble-server", folder / "ground.png", "--listen", "127.0.0.1:0", "--record",
                    folder / "a.rubble"});
    const std::string address = server.wait_for(R"(listening on (\S+:\d+))");
    if (run_program({programs + "/rubble-client", address, "--headless", "--bot", "--seconds", "8"}).status !=
        0) {
        throw std::runtime_error("the bot could not play");
    }
    return {{"server with 8192x4096 terrain: resident in play",
             status_megabytes(server.pid(), "VmRSS:"),
             "MB",
             {},
             64},
            {"server with 8192x4096 terrain: peak, while it decodes the picture",
             status_megabytes(server.pid(), "VmHWM:"), "MB"}};
}

const Measure carve_measure("carve", measure_carves);
const Measure server_memory_measure("server-memory", measure_server_memory);

}  // namespace
}  // namespace rubble
