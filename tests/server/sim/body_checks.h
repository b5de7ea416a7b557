#pragma once

#include "tests/server/sim/play.h"

namespace rubble {

/// The pixels of an obstacle, sampled on a grid, for which `is_taken` holds there and 2 px to every side.
template <typename IsTaken>
int pixels_deep_in(const Obstacle& body, IsTaken is_taken) {
    int deep = 0;
    for (int y = body.bounds.y; y < body.bounds.bottom(); y += 2) {
        for (int x = body.bounds.x; x < body.bounds.right(); x += 2) {
            const auto is_shared = [&](Pixel by) {
                return is_taken(Pixel{x, y} + by) && body.overlaps({x + by.x, y + by.y, 1, 1}, -0.45F);
            };
            deep += std::ranges::all_of(std::array<Pixel, 5>{{{0, 0}, {2, 0}, {-2, 0}, {0, 2}, {0, -2}}},
                                        is_shared);
        }
    }
    return deep;
}

inline testing::AssertionResult nothing_is_embedded(const Play& play) {
    const std::vector<Obstacle> bodies = obstacles_in(play.view(), play.sim.world());
    for (const Obstacle& body : bodies) {
        if (pixels_deep_in(body, [&](Pixel at) { return play.sim.world().blocked().at(at); }) > 0)
            return testing::AssertionFailure() << body.id << " is in the ground";
        for (const Obstacle& other : bodies) {
            if (other.id < body.id && overlap(other.bounds, body.bounds) &&
                pixels_deep_in(body, [&](Pixel at) {
                    return other.overlaps({at.x, at.y, 1, 1}, -0.45F);
                }) > 0)
                return testing::AssertionFailure() << body.id << " is in " << other.id;
        }
    }
    return testing::AssertionSuccess();
}

inline bool lies_still(Play& play) {
    const View before = play.view();
    for (int tick = 0; tick < 20; ++tick) {
        if (play.run(1).view().pieces != before.pieces || play.view().props != before.props) return false;
    }
    return true;
}

}  // namespace rubble
