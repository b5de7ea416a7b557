#include <stdexcept>

#include "server/sim/simulation.h"
#include "tests/bench/measure.h"
#include "tests/support/furniture.h"

namespace rubble {
namespace {

constexpr const char* generating_rules = R"(
local function layer(top, material, seed)
    local points = {{0, 3072}}
    for x = 0, 8192, 16 do points[#points + 1] = {x, top + 200 * rubble.noise(x / 700, 0.5, seed)} end
    points[#points + 1] = {8192, 3072}
    rubble.fill_polygon(points, {material = material})
end
function rubble.on_generate(seed)
    layer(400, "soil", seed)
    layer(900, "rock", seed + 1)
    for i, ore in ipairs{"coal", "iron", "gold"} do
        rubble.fill_noise{y = 600 * i, scale = 100, seed = seed + 1 + i, from = 0.7, material = ore, only_ground = true}
    end
    rubble.carve_noise{y = 600, scale = 500, seed = seed + 5, from = -0.1, to = 0.1}
    rubble.carve_noise{y = 1200, scale = 400, seed = seed + 6, from = 0.55}
end)";

const Measure generation_measure("generation", [] {
    TestLevel level(8192, 3072);
    level.settings.terrain.collapse = true;
    for (const char* name : {"soil", "rock", "coal", "iron", "gold"})
        level.level.materials.push_back({.name = name});
    level.level.materials[0].edge = Color{90, 168, 64, 255};
    MatchSetup setup = level.setup();
    setup.rules = Script{"caves.lua", generating_rules};
    std::optional<Simulation> simulation;
    TickTimes times;
    times.time([&] { simulation.emplace(setup).step(); });
    if (!simulation->events().empty()) throw std::runtime_error(simulation->events()[0].text);
    World copy(setup.level, setup.settings.terrain.speck_size);
    times.time([&] {
        for (const Edit& edit : simulation->edits()) copy.apply(edit);
    });
    return std::vector<Result>{
        {"8192x3072 of soil, rock, three ores and caves: to the first tick", times.at(0), "ms", {}, 1000},
        {"the same: a client's time to apply its edits", times.at(1), "ms"}};
});

}  // namespace
}  // namespace rubble
