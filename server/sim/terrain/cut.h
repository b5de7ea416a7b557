#pragma once

#include <string>

#include "common/world/pose.h"

namespace rubble {

/// Where an edit may have left something loose.
struct Cut {
    Rect rect;
    /// The piece that it changed, or 0 for the ground.
    EntityId piece = 0;
    /// A player's name, or empty.
    std::string by;
    /// Whether it did anything but take terrain or breakable tiles away.
    bool builds = false;
};

}  // namespace rubble
