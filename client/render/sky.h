#pragma once

#include "client/paint/surface.h"
#include "common/world/level.h"

namespace rubble {

/// Covers `target`, whose top left corner is at `corner` in the world, with the level's background colour.
/// A level without one gets a sky with clouds and far hills.
void draw_sky(Surface& target, Pixel corner, const Level& level, double seconds);

}  // namespace rubble
