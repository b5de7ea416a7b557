#pragma once

#include <optional>
#include <vector>

#include "common/world/world.h"
#include "server/sim/physics/physics.h"

// Box2D's chains are hollow, so whatever gets behind one has to be brought back by the mask.
namespace rubble {

/// The pixels that something needs to be free.
struct Silhouette {
    std::vector<Rect> rects;
    /// A pixel well inside it.
    Pixel middle;
};

/// Where a way out may lead.
struct Escape {
    int reach_px = 0;
    /// Straight up it may go this far, if that is more.
    int rise_px = 0;
    /// Otherwise the shape's middle must stay in the open.
    bool crosses_terrain = false;
    /// Otherwise it does not go down into one.
    bool crosses_platforms = false;
};

/// The shortest move along an axis or a diagonal that frees a shape from the ground and from `obstacles`. It
/// passes no solid, but for the one that it is in.
std::optional<Pixel> way_out(const World& world, const Mask& obstacles, const Silhouette& shape,
                             Escape escape);
std::optional<Pixel> way_out(const World& world, Rect box, int reach_px);

/// Whether a point is further into the ground than the error in its outline could explain.
bool is_deep_in(const Mask& blocked, Vec2 point);

/// Of a polygon, in the world.
Vec2 centre_of_part(const b2Fixture& part);

/// Where a body was, and how it moved, before Box2D's step.
struct BodySnapshot {
    b2Vec2 position{0, 0};
    float angle = 0;
    b2Rot turn = b2Rot(0);
    b2Vec2 velocity{0, 0};

    static BodySnapshot of(const b2Body& body) {
        return {body.GetPosition(), body.GetAngle(), body.GetTransform().q, body.GetLinearVelocity()};
    }
    /// It may even for one that is asleep, if that fell asleep at the end of the step.
    bool differs_from(const b2Body& body) const {
        return body.GetPosition() != position || body.GetAngle() != angle;
    }
};

/// Each of these leaves the body at rest, and awake.
void put_back(b2Body& body, const BodySnapshot& before);
void set_down(b2Body& body, Pixel move);

/// Puts back a body whose middle went into or through the static world, as a hard squeeze can make it.
/// Says whether it did.
bool undo_tunnelling(b2Body& body, const BodySnapshot& before, const Mask& blocked);

}  // namespace rubble
