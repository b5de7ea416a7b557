#pragma once

#include <vector>

#include "common/world/level.h"
#include "common/world/pose.h"
#include "common/world/view.h"

namespace rubble {

/// A seesaw or a prop where it stands this tick, as characters and projectiles meet it.
struct Obstacle {
    BodyId id = 0;
    Pose pose;
    Frame frame;
    Rect bounds;
    /// Convex, clockwise, in world coordinates.
    std::vector<Polygon> parts;

    /// Whether it reaches into a box that is first grown by `margin_px`. Touching is not overlapping.
    bool overlaps(Rect box, float margin_px = 0) const;
};

Obstacle place_obstacle(BodyId id, Pose pose, const std::vector<Polygon>& local_parts);

/// The shape of a prop that has only a size.
std::vector<Polygon> plain_box_parts(Pixel size);

/// The view's seesaws, then its props. Any that the level does not define are left out.
std::vector<Obstacle> obstacles_in(const View& view, const Level& level);

}  // namespace rubble
