#pragma once

#include <array>
#include <cstdint>

#include "common/world/deposits.h"
#include "common/world/level.h"
#include "common/world/paint.h"
#include "common/world/piece.h"

// How a piece becomes ground again, and what terrain takes along when it moves.
namespace rubble {

/// The terrain of the ground or of a piece.
struct TerrainState {
    /// The level's, less what generation carved out of it.
    Mask original;
    const Mask& present;
    const Paint& paint;
    /// Where a deposit covers whatever else there is.
    Mask deposited;

    /// It is right within `area`, and its `original` up to `margin_px` further.
    static TerrainState near(Rect area, int margin_px, const Level& level, const Mask& present,
                             const Paint& paint);

    /// Of the 64 pixels from `first` rightwards, those that have been there since they were drawn or filled.
    std::uint64_t unmoved_bits(Pixel first) const {
        return present.row_bits(first) & ~deposited.row_bits(first);
    }
    /// Those that have a crater within a distance.
    std::uint64_t scorched_bits(Pixel first, int reach_px) const;
    /// Whether a coat of a material shows its edge. That follows the ground as it was built, so craters get
    /// none.
    bool is_edge(const Material& material, Pixel at) const;
};

inline constexpr std::array scorch_reaches_px{1, 3, 5};

/// What each pixel of terrain in an area would be if it settled just where it is.
DepositImage deposits_in(Rect area, const Level& level, const Mask& terrain, const Paint& paint);

/// The pixels in an area of terrain whose material is loose.
Mask loose_pixels(Rect area, const Level& level, const Mask& terrain, const Paint& paint);

/// The pixels that a piece adds to the ground with its home at a placement. They are those whose centres it
/// covers, less what is blocked already, and mortar in the cracks between the two: as much as was lost to the
/// ground, and a hundredth of its area more.
Mask imprint_of(const Piece& piece, Placement placement, const Mask& blocked);

/// The deposits of those pixels.
Deposits deposits_of(const Piece& piece, Placement placement, const Mask& imprint, const Level& level);

}  // namespace rubble
