#pragma once

#include <optional>

#include "common/world/world.h"
#include "server/sim/physics/physics.h"

// Chains are hollow, so whatever gets behind one has to be brought back by the mask.
namespace rubble {

/// The shortest move along an axis or a diagonal that frees a box. Unless the box is centred in a solid, the
/// move does not take it through one.
std::optional<Pixel> way_out(const World& world, Rect box, int reach_px);

/// Whether the middle of one of a body's parts is inside the static world.
bool is_buried(const b2Body& body, const Mask& blocked);

/// Moves a body by some pixels, and leaves it at rest.
void set_down(b2Body& body, Pixel move);

/// Where a body was, and how it moved, before Box2D's step.
struct Footing {
    b2Vec2 position{0, 0};
    float angle = 0;
    b2Rot turn = b2Rot();
    b2Vec2 velocity{0, 0};

    static Footing of(const b2Body& body) {
        return {body.GetPosition(), body.GetAngle(), body.GetTransform().q, body.GetLinearVelocity()};
    }
};

void rest_at(b2Body& body, const Footing& footing);

/// Puts back a body whose middle went into or through the static world, as a hard squeeze can make it.
void undo_tunnelling(b2Body& body, const Footing& before, const Mask& blocked);

}  // namespace rubble
