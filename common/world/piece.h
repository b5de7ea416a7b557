#pragma once

#include <cstdint>
#include <vector>

#include "common/world/level.h"
#include "common/world/paint.h"
#include "common/world/pose.h"
#include "common/world/tile_address.h"

// A piece keeps the coordinates that its pixels had in the level, its home, so the level's pictures and
// materials serve for it as they did for the ground.
namespace rubble {

struct PieceTile {
    TileAddress address;
    /// A place in the level's tile kinds.
    std::uint32_t kind = 0;
    /// The hit points that it has taken.
    int damage = 0;

    bool operator==(const PieceTile&) const = default;
    /// Where its cell's top left corner is, at home.
    Pixel corner(const Level& level) const {
        return level.cell_corner(level.layers[address.layer], address.cell);
    }
};

/// All that a piece is made from.
struct PieceContent {
    EntityId id = 0;
    /// The point of its home that its pose places and turns it about.
    Pixel origin;
    /// It shows what the level's terrain layers have there, or else fill, under `paint`.
    Mask terrain;
    Paint paint;
    /// By rising address.
    std::vector<PieceTile> tiles;

    bool operator==(const PieceContent&) const = default;
};

/// A part of the ground that has come loose. An edit replaces it, and never changes it.
struct Piece : PieceContent {
    /// The tiles must be of the level.
    Piece(const Level& level, PieceContent content);

    /// Puts the origin on the pixel corner nearest to the centre of mass.
    void centre_origin();
    std::uint64_t checksum() const;

    Vec2 to_world(const Frame& frame, Vec2 home) const { return frame.to_world(home - to_vec(origin)); }
    Vec2 to_home(const Frame& frame, Vec2 world) const { return frame.to_local(world) + to_vec(origin); }
    /// Whether it has the pixel at a point of its own frame.
    bool holds(Vec2 local) const { return shape.at(pixel_at(local) + origin); }
    /// Holds it, in the world.
    Rect bounds(const Frame& frame) const;
    /// Whether one of its pixels reaches into an upright box in the world. Touching is not overlapping.
    bool overlaps(const Frame& frame, Vec2 box_centre, Vec2 half_size) const;
    /// The frontmost tile whose shape holds a pixel of its home, or null.
    const PieceTile* tile_at(const Level& level, Pixel home) const;
    MaterialId material_at(const Level& level, Pixel home) const;

    /// What collides: the terrain and the tiles.
    Mask shape;
    std::int64_t pixels = 0;
    /// Whether any of its terrain is of a loose material.
    bool has_loose_terrain = false;
    /// Its pixels, each times its density.
    double mass_px = 0;
    /// In its own frame.
    Vec2 centre_of_mass;
    /// The mean square of the distance of its mass from that centre.
    double gyration_px2 = 0;

private:
    std::uint64_t content_checksum_ = 0;
};

}  // namespace rubble
