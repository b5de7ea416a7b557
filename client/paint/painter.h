#pragma once

#include "client/paint/atlas.h"
#include "client/paint/terrain_look.h"
#include "client/scene/figures.h"

namespace rubble {

/// `bare` is what the editor shows, less what has been destroyed. `weathered` adds cracks and scorched rims.
enum class PaintStyle : std::uint8_t { bare, weathered };

/// Paints the ground and its pieces, one pixel to a pixel, on a surface whose top left corner is at `corner`
/// in the level.
struct Painter {
    const Settings& settings;
    const World& world;
    Atlas& atlas;
    double time_ticks = 0;
    PaintStyle style = PaintStyle::weathered;

    /// These two return for how long what they painted stays right, if nothing is edited.
    Period paint_layer(Surface& target, Pixel corner, std::size_t layer) const;
    /// As it lay before it came loose.
    Period paint_piece(Surface& target, Pixel corner, const Piece& piece) const;

    void paint_added_terrain(Surface& target, Pixel corner) const;
    /// The terrain layers and their paint, as if nothing had been carved.
    void paint_whole_terrain(Surface& target, Pixel corner) const;
};

/// All that a piece shows, where it lay before it came loose.
Rect picture_area(const Piece& piece, const Level& level);

}  // namespace rubble
