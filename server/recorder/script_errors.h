#pragma once

#include <string>
#include <vector>

#include "server/sim/simulation.h"

namespace rubble {

struct ScriptFailure {
    Tick tick = 0;
    /// As its event has it.
    std::string message;
    /// The message and its traceback, as printable lines.
    std::string details;
};

/// The errors that the rules made in the last step.
std::vector<ScriptFailure> script_failures(const Simulation& simulation);

}  // namespace rubble
