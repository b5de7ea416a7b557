#pragma once

#include "server/content/level/level_draft.h"

namespace rubble {

/// Turns the draft's colliders into the level's masks of terrain, solids, platforms and materials.
void build_masks(LevelDraft& draft);

/// Those masks together, with the breakable tiles.
Mask all_ground(const Level& level);

}  // namespace rubble
