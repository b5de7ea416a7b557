#pragma once

#include <vector>

#include "common/world/mask.h"

// What unbreakable walls shield from a blast.
namespace rubble {

/// The pixels of an area whose centres a line from the centre of `from` cannot reach without crossing a wall.
/// It is empty if there are no walls there, or `from` is in one.
Mask shadow_of(const Mask& walls, Pixel from, Rect area);

/// Outlines that together hold exactly the pixels of a mask, each with at most max_edit_corners corners.
std::vector<Polygon> strips_of(const Mask& shape);

}  // namespace rubble
