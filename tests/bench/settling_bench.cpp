#include <algorithm>
#include <stdexcept>

#include "common/core/random.h"
#include "common/protocol/edit_codec.h"
#include "common/protocol/server_messages.h"
#include "common/world/disc.h"
#include "server/sim/simulation.h"
#include "tests/bench/measure.h"
#include "tests/support/scenes.h"

namespace rubble {
namespace {

constexpr double whole_tick_ms = 1000 * tick_seconds;

std::size_t bytes_of_edits(const Simulation& simulation) {
    return encode_edits(simulation.edits()).size();
}

/// The piece has two materials and a bitten edge, and comes to lie askew on a step. Returns the edits' bytes.
std::size_t time_settling(TickTimes& times) {
    TestLevel level = TestLevel(8192, 4096).terrain({0, 1000, 8192, 4096}).terrain({960, 940, 90, 60});
    level.terrain({1000, 400, 512, 512}).terrain({1250, 900, 12, 100});
    for (int along = 40; along < 512; along += 70) {
        for (const Pixel at : {Pixel{along, 0}, {0, along}, {512, along}})
            carve_disc(level.level.terrain, at + Pixel{1000, 400}, 20, 0);
    }
    level.level.materials = {{.name = "ore"}};
    fill_disc(level.level.ground_materials.planes.emplace_back(level.level.terrain.area()), {1200, 600}, 150);
    level.settings.terrain.collapse = true;
    level.settings.terrain.settle = 0.1;
    Simulation simulation(level.setup());
    simulation.step();
    const Command carve = Carve{{1256, 956}, 46};
    simulation.step({&carve, 1});
    while (simulation.tick() < ticks_in(20)) {
        const double start_ms = TickTimes::thread_cpu_ms();
        simulation.step();
        if (std::ranges::count(simulation.edits(), EditKind::settle_piece, &Edit::kind) == 0) continue;
        times.add(TickTimes::thread_cpu_ms() - start_ms);
        return bytes_of_edits(simulation);
    }
    throw std::runtime_error("the piece did not settle");
}

/// From the commands until no block is left. Returns the edits' bytes.
double time_until_settled(const TestLevel& level, const Command& command, TickTimes& times) {
    Simulation simulation(level.setup());
    simulation.step();
    simulation.step({&command, 1});
    std::size_t bytes = 0;
    for (int calm = 0; calm < 30; calm = simulation.view().bursts.empty() ? calm + 1 : 0) {
        if (simulation.tick() > ticks_in(60)) throw std::runtime_error("the blocks did not settle");
        times.time([&] { simulation.step(); });
        bytes += bytes_of_edits(simulation);
    }
    return static_cast<double>(bytes);
}

const Measure settling_measure("settling", [] {
    TickTimes piece;
    std::size_t piece_bytes = 0;
    for (int round = 0; round < 10; ++round) piece_bytes = time_settling(piece);

    TestLevel storm = storm_level(5);
    storm.settings.debris.settle = true;
    TickTimes heap;
    const double heap_bytes = time_until_settled(storm, storm_command(5), heap);

    TestLevel dune = TestLevel(1024, 512).solid({0, 480, 1024, 32}).terrain({0, 280, 400, 200});
    dune.level.materials = {{.name = "sand", .is_loose = true}};
    dune.level.ground_materials.planes = {dune.level.terrain};
    TickTimes sand;
    time_until_settled(dune, Carve{{400, 460}, 30}, sand);
    return std::vector<Result>{
        {"settling a 512x512 piece: mean", piece.mean_ms(), "ms", {}, whole_tick_ms / 2},
        {"settling a 512x512 piece: its edits", static_cast<double>(piece_bytes), "bytes", {}, 100},
        {"a storm of 5040 blocks that settles: worst tick", heap.percentile_ms(1), "ms", {}, whole_tick_ms},
        {"the same: edits, for each block", heap_bytes / 5040, "bytes"},
        {"a cliff of sand 200 px high that runs: mean tick", sand.mean_ms(), "ms"},
        {"the same: worst tick", sand.percentile_ms(1), "ms", {}, whole_tick_ms}};
});

/// The tick in which a round begins, after one with some craters. The level has tiles and an island.
double new_round_ms(int width, int height, int craters, bool stress = false) {
    TestLevel level = TestLevel(width, height).terrain({0, 400, width, height}).terrain({300, 100, 600, 100});
    level.tiles({0, 11, width / 32, 2});
    level.settings.terrain.collapse = true;
    level.settings.terrain.stress = stress;
    Simulation simulation(level.setup());
    Random random(1);
    TickTimes times;
    const Command restart = Restart{};
    for (int round = 0; round < 5; ++round) {
        std::vector<Command> carves;
        carves.reserve(craters);
        for (int i = 0; i < craters; ++i)
            carves.emplace_back(Carve{{random.integer(0, width), random.integer(500, height)}, 30});
        simulation.step(carves);
        times.time([&] { simulation.step({&restart, 1}); });
    }
    return times.mean_ms();
}

const Measure new_round_measure("new-round", [] {
    return std::vector<Result>{
        {"a new round on 13000x7200 after 100 craters",
         new_round_ms(13'000, 7'200, 100),
         "ms",
         {},
         whole_tick_ms},
        {"the same on 2000x1200", new_round_ms(2'000, 1'200, 100), "ms"},
        {"the same on 13000x7200 with terrain.stress",
         new_round_ms(13'000, 7'200, 100, true),
         "ms",
         {},
         whole_tick_ms},
        {"a new round on 13000x7200 after 1000 craters", new_round_ms(13'000, 7'200, 1'000), "ms"}};
});

/// Triangles of up to 40 px in random colours, all over 2048x1024.
constexpr const char* daubing_rules = R"(
function rubble.on_tick()
    if rubble.state.ticks == 5000 then return end
    rubble.state.ticks = (rubble.state.ticks or 0) + 1
    for _ = 1, 40 do
        local x, y, points = math.random(2048), math.random(1024), {}
        for i = 1, 3 do points[i] = {x + math.random(-20, 20), y + math.random(-20, 20)} end
        rubble.fill_polygon(points, string.format("#%06x", math.random(0, 0xFFFFFF)))
    end
end)";

const Measure late_joiner_measure("late-joiner", [] {
    MatchSetup setup = TestLevel(2048, 1024).setup();
    setup.rules = Script{"daubs.lua", daubing_rules};
    Simulation simulation(setup);
    PaintPacker packer;
    const auto kilobytes = [&](PaintPacker* with) {
        return static_cast<double>(whole_ground(simulation.world(), with).state.size()) / 1000;
    };
    while (simulation.tick() < 2'500) simulation.step();
    if (simulation.view().edit_count < 95'000) throw std::runtime_error("the polygons were not filled");
    TickTimes times;
    double packed = 0;
    double plain = 0;
    times.time([&] { packed = kilobytes(&packer); });
    times.time([&] { plain = kilobytes(nullptr); });
    while (simulation.tick() < 5'000) simulation.step();
    const double later = kilobytes(&packer);
    const Command blast = Carve{{1024, 512}, 1'200};
    simulation.step({&blast, 1});
    for (Tick tick = 0; tick < ticks_in(5); ++tick) simulation.step();
    return std::vector<Result>{
        {"a late joiner's ground after 100,000 coloured polygons on 2048x1024", packed, "kB"},
        {"the same with plain paint, as the last release sends it", plain, "kB"},
        {"the time to pack it", times.at(0), "ms"},
        {"the time to write it plain", times.at(1), "ms"},
        {"after 200,000 polygons, against 100,000", later / packed, "x", {}, 1.2},
        {"once it has all been carved away", kilobytes(&packer), "kB", {}, packed / 5}};
});

}  // namespace
}  // namespace rubble
