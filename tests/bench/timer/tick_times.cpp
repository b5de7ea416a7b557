// Plays a scenario and prints the CPU time of each tick in ms, a line each. The benchmarks build it against
// today's code and against the last release's, so it may use only what both have.
//
// usage: rubble-tick-times SCENARIO [SCENE COUNT]
// The scene is a signal to the rules in the first tick, with the argument `count`.

#include <cstdio>
#include <ctime>
#include <exception>
#include <stdexcept>
#include <string>
#include <vector>

#include "server/content/scenario.h"
#include "server/sim/simulation.h"

namespace rubble {
namespace {

double cpu_ms() {
    timespec now{};
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return static_cast<double>(now.tv_sec) * 1e3 + static_cast<double>(now.tv_nsec) / 1e6;
}

void print_tick_times(const Scenario& scenario, std::vector<Command> commands) {
    Simulation simulation(scenario.setup);
    auto next = scenario.commands.begin();
    for (Tick tick = 0; tick < scenario.ticks.value(); ++tick, commands.clear()) {
        for (; next != scenario.commands.end() && next->tick == tick; ++next)
            commands.push_back(next->command);
        const double start_ms = cpu_ms();
        simulation.step(commands);
        std::printf("%.6f\n", cpu_ms() - start_ms);
        for (const Event& event : simulation.events()) {
            if (event.type == EventType::script_error) throw std::runtime_error(event.text);
        }
    }
    const View& view = simulation.view();
    std::fprintf(stderr, "%zu props and %zu pieces at the end\n", view.props.size(), view.pieces.size());
}

}  // namespace
}  // namespace rubble

int main(int argc, char** argv) try {
    if (argc != 2 && argc != 4) throw std::runtime_error("give SCENARIO [SCENE COUNT]");
    std::vector<rubble::Command> first;
    if (argc == 4) first.emplace_back(rubble::Signal{argv[2], "{\"count\":" + std::string(argv[3]) + "}"});
    rubble::print_tick_times(rubble::load_scenario(argv[1]), first);
    return 0;
} catch (const std::exception& error) {
    std::fprintf(stderr, "rubble-tick-times: %s\n", error.what());
    return 1;
}
