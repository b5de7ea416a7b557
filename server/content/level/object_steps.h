#pragma once

#include "common/core/image.h"
#include "server/content/level/level_draft.h"

// What building a level does with its objects, besides placing them.
namespace rubble {

/// An object as the rules read it. Past max_property_bytes it gets no properties, with a warning.
LevelObject listed_object(LevelDraft& draft, const MapObject& object, const std::string& layer);

/// Reads an object of class `joint`. What its ends hold is only known once the level is whole.
void request_joint(LevelDraft& draft, const MapObject& object);

/// Gives each end the body or the ground under it, and throws if there is none. The masks must be built.
void attach_joints(LevelDraft& draft);

/// Throws, naming the objects, if so many props start inside each other that parting them would stall a tick.
void refuse_heaps(LevelDraft& draft);

inline constexpr Color default_brick_color{178, 92, 66, 255};

/// A tile of brickwork that continues into its neighbours, for breakable objects that have no picture.
Image brick_picture(int width, int height, Color color);

}  // namespace rubble
