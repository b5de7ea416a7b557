#pragma once

#include "common/world/mask.h"

// A disc is the pixels with dx² + dy² <= radius².
namespace rubble {

Rect disc_bounds(Pixel centre, int radius_px);

void fill_disc(Mask& mask, Pixel centre, int radius_px);

/// Clears a disc, and with it each piece of up to `speck_size_px` pixels that this cuts loose. Pixels that
/// touch only at a corner do not hold each other.
void carve_disc(Mask& mask, Pixel centre, int radius_px, int speck_size_px);

}  // namespace rubble
