#include "server/host/levels/rules_trial.h"

#include <algorithm>

#include <fmt/core.h>

#include "server/tools/scenario_runner.h"

namespace rubble {

std::vector<std::string> try_rules(Scenario scenario, Tick ticks, const std::vector<std::string>& players) {
    if (!scenario.setup.rules) {
        const Simulation can_begin(scenario.setup);
        return {};
    }
    auto place =
        std::ranges::find_if(scenario.commands, [](const TimedCommand& entry) { return entry.tick > 0; });
    for (const std::string& player : players) place = scenario.commands.insert(place, {0, Join{player}}) + 1;
    const RunResult run = run_scenario(scenario, {.ticks = std::min(ticks, scenario.ticks.value_or(ticks))});
    std::vector<std::string> errors;
    errors.reserve(run.script_errors.size());
    for (const ScriptFailure& failure : run.script_errors)
        errors.push_back(fmt::format("the rules fail at tick {}: {}", failure.tick, failure.details));
    return errors;
}

}  // namespace rubble
