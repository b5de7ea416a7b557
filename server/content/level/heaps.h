#pragma once

#include "server/content/level/level_draft.h"

namespace rubble {

/// Throws, naming the objects, if so many props start inside each other that parting them would stall a tick.
void refuse_heaps(LevelDraft& draft);

}  // namespace rubble
