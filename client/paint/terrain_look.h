#pragma once

#include "client/paint/atlas.h"
#include "client/paint/surface.h"
#include "common/world/paint.h"

// Each function works on a surface whose top left corner is at `corner` in the level.
namespace rubble {

/// How far from a change the look of the terrain can change too.
inline constexpr int terrain_look_reach_px = 6;
/// Of terrain that was built without a colour.
inline constexpr Color fill_color = rgb(0xC79A5B);

/// The terrain of the ground or of a piece.
struct TerrainState {
    const Mask& original;
    const Mask& present;
    const Paint& paint;
};

/// Where terrain that has gone leaves a dim wall behind. Under `hills`, a tower or a bridge leaves none.
enum class BackWall : std::uint8_t { none, hills, everywhere };

/// Clears a terrain layer's pixels wherever no terrain remains.
void cut_to_terrain(Surface& layer, Pixel corner, const TerrainState& terrain);

/// The same, but craters get scorched rims and, where they are deep, a back wall.
void weather_terrain(Surface& layer, Pixel corner, const TerrainState& terrain, BackWall back_wall);

/// Draws the terrain that the level did not have, and the paint.
void draw_added_terrain(Surface& target, Pixel corner, const TerrainState& terrain, const World& world,
                        Atlas& atlas);
/// The level's terrain in and around an area, less what generation carved out of it.
Mask first_terrain_near(Rect area, const Mask& original, const Paint& paint);

/// Fills the pixels of `shape`. A textured fill has a lit top, a dark rim and specks.
void draw_plain_ground(Surface& target, Pixel corner, const Mask& shape, Color color, bool textured);

/// Cracks what is drawn on a tile's own surface. As `damage` rises to 1, the same cracks grow and more
/// appear.
void draw_cracks(Surface& tile, Pixel corner, float damage);

}  // namespace rubble
