#include <algorithm>
#include <stdexcept>

#include "server/content/scenario.h"
#include "server/sim/simulation.h"
#include "tests/bench/measure.h"

namespace rubble {
namespace {

const Measure mine_measure("mine", [] {
    constexpr Tick minute_ticks = 60 * ticks_per_second;
    const Scenario scenario = load_scenario(RUBBLE_SOURCE_DIR "/examples/mine/bots.toml");
    std::vector<Command> joins;
    joins.reserve(scenario.commands.size());
    for (const TimedCommand& timed : scenario.commands) joins.push_back(timed.command);
    Simulation simulation(scenario.setup);
    TickTimes generating;
    generating.time([&] { simulation.step(joins); });
    std::vector<TickTimes> minutes(60);
    double falls = 0;
    for (TickTimes& minute : minutes) {
        for (Tick tick = 0; tick < minute_ticks; ++tick) {
            minute.time([&] { simulation.step(); });
            for (const Event& event : simulation.events()) {
                if (event.type == EventType::script_error) throw std::runtime_error(event.text);
                falls += event.type == EventType::collapsed ? 1 : 0;
            }
        }
    }
    double worst_ms = 0;
    for (const TickTimes& minute : minutes) worst_ms = std::max(worst_ms, minute.percentile_ms(1));
    return std::vector<Result>{
        {"examples/mine: to the first tick", generating.at(0), "ms"},
        {"with 8 bots: mean tick of the first minute", minutes.front().mean_ms(), "ms", {}, 1},
        {"the same of the sixtieth", minutes.back().mean_ms(), "ms", {}, 1},
        {"the same of the dearest", std::ranges::max(minutes, {}, &TickTimes::mean_ms).mean_ms(), "ms"},
        {"99th percentile of the sixtieth", minutes.back().percentile_ms(0.99), "ms"},
        {"the worst tick of the hour", worst_ms, "ms"},
        {"pieces that came loose in the hour", falls, ""},
        {"pieces at its end", static_cast<double>(simulation.world().pieces().size()), ""}};
});

}  // namespace
}  // namespace rubble
