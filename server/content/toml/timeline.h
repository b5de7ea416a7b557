#pragma once

#include "server/content/scenario.h"
#include "server/content/toml/scenario_files.h"

namespace rubble {

/// Reads the `[[at]]` entries, and those of an array `at = [...]`, into a scenario that has its settings and
/// ticks.
void read_timeline(const ScenarioFiles& files, Scenario& scenario);

}  // namespace rubble
