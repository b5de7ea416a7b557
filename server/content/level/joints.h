#pragma once

#include "server/content/level/level_draft.h"

namespace rubble {

/// Reads an object of class `joint`. What its ends hold is only known once the level is whole.
void request_joint(LevelDraft& draft, const MapObject& object);

/// Gives each end the body or the ground under it, and throws if there is none. The masks must be built.
void attach_joints(LevelDraft& draft);

}  // namespace rubble
