#pragma once

#include "server/content/scenario.h"
#include "server/content/toml/toml_document.h"

namespace rubble {

/// Reads the `[[at]]` entries into a scenario that has its settings, level and ticks.
void read_timeline(const toml::array& entries, const Origin& file, Scenario& scenario);

}  // namespace rubble
