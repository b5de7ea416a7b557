#pragma once

#include <vector>

#include "common/world/mask.h"

namespace rubble {

/// Parts fill in no hollow deeper than this, unless that would take more than about max_convex_parts.
inline constexpr float hollow_tolerance_px = 1;
inline constexpr std::size_t max_convex_parts = 256;

/// Covers a mask's pixels with few convex parts, clockwise, of 3 to 8 corners, and placed about `origin`.
/// They keep a quarter of a pixel inside the pixels' edges, so none is thinner than half a pixel, and Box2D's
/// skin closes the cracks between them.
std::vector<Polygon> convex_parts(const Mask& mask, Pixel origin);

}  // namespace rubble
