#pragma once

#include "server/content/level/level_draft.h"
#include "server/content/toml/toml_document.h"

namespace rubble {

/// Adds the `[[object]]` entries of the scenario at `path` to a level, in front of all else.
void add_scenario_objects(const toml::array& entries, const std::filesystem::path& path, SourceFiles& files,
                          LevelDraft& draft);

}  // namespace rubble
