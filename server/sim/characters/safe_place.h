#pragma once

#include "common/world/movement.h"

// The surroundings must have their level.
namespace rubble {

/// Whether something would catch a character that was let go here.
bool has_ground_below(Pixel centre, const Build& build, const Surroundings& surroundings);

/// `centre` if it has ground below it, or else the place to stand that is nearest to `near`, if there is one.
Pixel safe_place(Pixel centre, Pixel near, const Build& build, const Surroundings& surroundings);

}  // namespace rubble
