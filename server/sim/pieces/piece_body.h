#pragma once

#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "common/world/view.h"
#include "server/sim/entities/bodies.h"
#include "server/sim/terrain/piece_motion.h"
#include "server/sim/terrain/rescue.h"

namespace rubble {

/// Where a piece has touched another body or the ground.
struct PieceTouch {
    EntityId other = 0;
    /// The ends of the contact, at the piece's home.
    Vec2 first;
    Vec2 last;
    /// Out of the piece, in the world.
    Vec2 normal;
};

/// The rigid body of one of the World's pieces.
struct PieceBody : PieceView {
    /// Null until the ground has settled, since a new piece may crumble first.
    b2Body* body = nullptr;
    /// Its pixels when the ground last settled, which its fixtures were made from.
    std::shared_ptr<const Piece> shape;
    /// A point well inside it, in its own frame.
    Vec2 core;
    /// The player who is credited with what it does, or empty.
    std::string freed_by;
    /// How it moved before Box2D's step, or as it came loose.
    PieceMotion earlier;
    BodySnapshot footing;
    /// Those of this step, noted only if it is fast enough to do harm.
    std::vector<PieceTouch> touches;
    /// Whom it has struck lately, and when.
    std::vector<std::pair<EntityId, Tick>> victims;

    PieceMotion motion() const { return body != nullptr ? PieceMotion::of(*shape, *body) : earlier; }
    /// A piece only ever loses pixels. A crack in a tile makes a new copy of the same shape.
    bool has_shape_of(const Piece& now) const { return now.pixels == shape->pixels; }
    float mass() const { return static_cast<float>(shape->mass_px) / unit_area_px; }
};

/// Makes its body if it has none, and gives that the fixtures and the mass of `shape`.
void build_piece_body(PieceBody& piece, const Level& level, Bodies& bodies);

}  // namespace rubble
