#pragma once

#include "server/content/scenario.h"
#include "server/content/source/source_files.h"

namespace rubble {

/// Reads the TOML scenario at `path`, with what it includes, its level and its rules.
Scenario read_scenario_file(const std::filesystem::path& path, SourceFiles& source,
                            const LoadOptions& options);

}  // namespace rubble
