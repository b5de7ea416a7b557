#pragma once

#include <span>

#include "common/world/state_json.h"
#include "server/sim/simulation.h"

namespace rubble {

inline StateReport report_of(const Simulation& simulation, std::span<const Event> events) {
    return {simulation.setup().settings, simulation.world(), simulation.view(), simulation.hashes().whole(),
            events};
}

}  // namespace rubble
