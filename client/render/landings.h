#pragma once

#include <map>
#include <vector>

#include "client/scene/scene.h"

namespace rubble {

/// A place where a piece has struck the ground.
struct Thud {
    Vec2 at;
    /// Of the dust that it raises.
    float radius_px = 0;
    Tick tick = 0;
};

/// Tells from the pieces' motion alone when they land, so that no event need be sent for it.
class LandingWatch {
public:
    /// Call it once for each tick that is shown.
    std::vector<Thud> observe(const Scene& scene);

private:
    struct Track {
        Pose pose;
        /// The piece's recent speed, in px/s. It fades, so that a stop over a few ticks counts as one.
        float speed = 0;
    };

    std::map<EntityId, Track> tracks_;
    double time_ticks_ = 0;
};

}  // namespace rubble
