#pragma once

#include <memory>
#include <vector>

#include "common/world/level.h"
#include "common/world/pose.h"
#include "common/world/view.h"
#include "common/world/world.h"

namespace rubble {

/// A seesaw, a prop or a piece where it stands this tick, as characters and projectiles meet it.
struct Obstacle {
    EntityId id = 0;
    Pose pose;
    Frame frame;
    Rect bounds;
    /// Convex, clockwise, in world coordinates.
    std::vector<Polygon> parts;
    /// A piece is met by its pixels, and has no parts.
    std::shared_ptr<const Piece> piece;

    /// Whether it reaches into a box that is first grown by `margin_px`. Touching is not overlapping.
    bool overlaps(Rect box, float margin_px = 0) const;
};

Obstacle place_obstacle(EntityId id, Pose pose, const std::vector<Polygon>& local_parts);
Obstacle place_obstacle(Pose pose, std::shared_ptr<const Piece> piece);

/// The shape of a prop that has only a size.
std::vector<Polygon> plain_box_parts(Pixel size);

/// Whether characters, shots and other bodies meet it. What is attached to something is not solid.
bool is_solid(const PropView& prop, const Level& level);

/// The view's seesaws, solid props and pieces, by rising id.
std::vector<Obstacle> obstacles_in(const View& view, const World& world);

}  // namespace rubble
