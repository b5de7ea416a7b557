#include <stdexcept>

#include "server/sim/simulation.h"
#include "tests/bench/measure.h"
#include "tests/support/furniture.h"

namespace rubble {
namespace {

constexpr int mine_storeys = 4;
constexpr int mine_storey_px = 200;

/// Four storeys of earth, 2,048 px long, with steps, gaps, ladders and stairs of platforms.
TestLevel mine_level() {
    TestLevel mine(2048, 900);
    mine.solid({0, 860, 2048, 40}).solid({0, 0, 16, 860}).solid({2032, 0, 16, 860});
    for (int storey = 1; storey <= mine_storeys; ++storey) {
        const int floor = storey * mine_storey_px;
        for (int part = 0; part < 4; ++part) {
            const int left = part * 512;
            const bool is_lowest = storey == mine_storeys;
            mine.terrain({left, floor, is_lowest ? 512 : 464, 60})
                .terrain({left + 100 + 50 * storey, floor - 24, 60, 24});
            if (is_lowest) continue;
            if ((part + storey) % 2 == 0) {
                add_zone(mine, {left + 464, floor, 24, mine_storey_px}).climb = true;
            } else {
                for (int y = floor + 32; y < floor + mine_storey_px; y += 32)
                    add_platform(mine, {left + 464, y, 48, 4});
            }
        }
    }
    return mine;
}

/// Each character is sent to a new place anywhere in the mine as soon as its last order ends. Ten times a
/// second, a floor gets a crater or a mound.
constexpr const char* mine_rules = R"(
local function anywhere() return math.random(30, 2018), 200 * math.random(4) - 10 end
function rubble.on_arrive(id, reached)
    rubble.log(reached and "reached" or "no way")
    rubble.go_to(id, anywhere())
end
function rubble.on_tick(tick)
    local x, y = anywhere()
    if tick <= 200 then rubble.go_to(rubble.spawn_character{x = x, y = y}, anywhere()) end
    if tick % 12 == 0 then rubble.carve(x, y, 20) end
    if tick % 12 == 6 then rubble.fill(x, y + 16, 14) end
end)";

const Measure routes_measure("routes", [] {
    constexpr int ticks = 60 * ticks_per_second;
    MatchSetup setup = mine_level().setup();
    setup.rules = Script{"mine.lua", mine_rules};
    Simulation simulation(setup);
    while (simulation.tick() < 200) simulation.step();
    TickTimes times;
    double moving = 0;
    double reached = 0;
    double ended = 0;
    for (int tick = 0; tick < ticks; ++tick) {
        times.time([&] { simulation.step(); });
        for (const Event& event : simulation.events()) {
            if (event.type == EventType::script_error) throw std::runtime_error(event.text);
            ended += event.type == EventType::log ? 1 : 0;
            reached += event.type == EventType::log && event.text == "reached" ? 1 : 0;
        }
        for (const NpcView& npc : simulation.view().npcs) moving += npc.velocity_px_per_s != Pixel{} ? 1 : 0;
    }
    return std::vector<Result>{
        {"200 characters on routes over changing ground: mean tick", times.mean_ms(), "ms", {}, 2},
        {"200 characters on routes: 99th-percentile tick", times.percentile_ms(0.99), "ms"},
        {"200 characters on routes: worst tick", times.percentile_ms(1), "ms"},
        {"200 characters on routes: moving, and not waiting for one", moving / ticks, "characters"},
        {"200 characters on routes: orders that end in a minute", ended, "orders"},
        {"200 characters on routes: of those, at their place", 100 * reached / ended, "%"}};
});

}  // namespace
}  // namespace rubble
