#pragma once

#include "server/content/scenario.h"
#include "server/content/toml/toml_document.h"

namespace rubble {

/// Reads the `[[at]]` entries, and those of an array `at = [...]`, into a scenario that has its settings and
/// ticks.
void read_timeline(std::span<const TomlPiece> pieces, const toml::array& inline_entries, const Origin& file,
                   Scenario& scenario);

}  // namespace rubble
