#pragma once

#include "server/content/level/level_draft.h"
#include "server/content/scenario.h"

namespace rubble {

/// Adds the warnings about a finished level to a scenario that has all else. `draft` is what it was made
/// from.
void warn_about_level(const LevelDraft& draft, Scenario& scenario);

}  // namespace rubble
