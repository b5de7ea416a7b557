#pragma once

#include "common/core/image.h"

namespace rubble {

inline constexpr Color default_brick_color{178, 92, 66, 255};

/// A tile of brickwork that continues into its neighbours, for breakable objects that have no picture.
Image brick_picture(int width, int height, Color color);

}  // namespace rubble
