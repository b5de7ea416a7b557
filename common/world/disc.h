#pragma once

#include "common/world/level.h"
#include "common/world/paint.h"

// A disc is the pixels with dx² + dy² <= radius².
namespace rubble {

Rect disc_bounds(Pixel centre, int radius_px);

void fill_disc(Mask& mask, Pixel centre, int radius_px);

/// Clears a disc, and with it each piece of up to `speck_size_px` pixels that this cuts loose. Pixels that
/// touch only at a corner do not hold each other.
void carve_disc(Mask& mask, Pixel centre, int radius_px, int speck_size_px);
/// The same for any shape.
void carve_shape(Mask& mask, Mask shape, int speck_size_px);

/// How far a carve reaches in the softest of the level's materials.
int furthest_reach_px(const Level& level, int radius_px);
/// What a carve takes within `clip`: of each material, a disc whose radius is divided by its hardness.
Mask disc_by_hardness(const Level& level, const Paint& paint, Pixel centre, int radius_px, Rect clip);

}  // namespace rubble
