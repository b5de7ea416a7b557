#pragma once

#include "common/world/piece.h"
#include "server/sim/physics/physics.h"

namespace rubble {

/// Where a piece is and how it moves, which whatever breaks off it takes over.
struct PieceMotion {
    /// A point of its home, and where that now is.
    Vec2 home;
    Frame frame;
    float angle_rad = 0;
    /// Of that point.
    Vec2 velocity_px_per_s;
    float spin_rad_per_s = 0;

    static PieceMotion of(const Piece& piece, const b2Body& body) {
        const b2Rot turn = body.GetTransform().q;
        return {to_vec(piece.origin),
                {to_px(body.GetPosition()), {turn.s, turn.c}},
                body.GetAngle(),
                to_px(body.GetLinearVelocityFromLocalPoint({0, 0})),
                body.GetAngularVelocity()};
    }
    Vec2 place_of(Vec2 home_point) const { return frame.to_world(home_point - home); }
    Vec2 velocity_at(Vec2 point) const {
        const Vec2 arm = point - frame.origin;
        return velocity_px_per_s + Vec2{-arm.y, arm.x} * spin_rad_per_s;
    }
};

}  // namespace rubble
