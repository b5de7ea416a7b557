#pragma once

#include "server/content/level/level_draft.h"

namespace rubble {

/// An object as the rules read it. Past max_property_bytes it gets no properties, with a warning.
LevelObject listed_object(LevelDraft& draft, const MapObject& object, const std::string& layer);

}  // namespace rubble
