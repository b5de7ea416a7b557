#pragma once

#include "server/content/level/level_draft.h"
#include "server/content/toml/scenario_files.h"

namespace rubble {

/// Adds [sprites.*] and [display], which only clients use, to a level.
void add_game_art(const ScenarioFiles& files, const Settings& settings, SourceFiles& source,
                  LevelDraft& draft);

}  // namespace rubble
