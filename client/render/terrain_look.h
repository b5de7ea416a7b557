#pragma once

#include "client/render/surface.h"
#include "common/world/world.h"

// Each function works on a surface whose top left corner is at `corner` in the world.
namespace rubble {

/// How far from a change the look of the terrain can change too.
inline constexpr int terrain_look_reach_px = 6;

/// Clears a terrain layer's pixels wherever no terrain remains.
void cut_to_terrain(Surface& layer, Pixel corner, const World& world);

/// The same, but craters get scorched rims and, where they are deep, a dim back wall.
void weather_terrain(Surface& layer, Pixel corner, const World& world);

/// Draws the terrain that the level did not have.
void draw_added_terrain(Surface& target, Pixel corner, const World& world);

/// Fills the pixels of `shape`. A textured fill has a lit top, a dark rim and specks.
void draw_plain_ground(Surface& target, Pixel corner, const Mask& shape, Color color, bool textured);

}  // namespace rubble
