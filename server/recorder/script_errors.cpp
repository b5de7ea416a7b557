#include "server/recorder/script_errors.h"

#include <sstream>

#include "common/core/text.h"

namespace rubble {
namespace {

std::string indented_lines(const std::string& text) {
    std::string lines;
    std::istringstream stream(text);
    for (std::string line; std::getline(stream >> std::ws, line);)
        lines += (lines.empty() ? "\n  " : "\n    ") + printable(line);
    return lines;
}

}  // namespace

std::vector<ScriptFailure> script_failures(const Simulation& simulation) {
    std::vector<ScriptFailure> failures;
    const std::span<const std::string> tracebacks = simulation.script_tracebacks();
    for (const Event& event : simulation.events()) {
        if (event.type != EventType::script_error) continue;
        const std::size_t index = failures.size();
        failures.push_back(
            {event.tick, event.text,
             printable(event.text) + (index < tracebacks.size() ? indented_lines(tracebacks[index]) : "")});
    }
    return failures;
}

}  // namespace rubble
