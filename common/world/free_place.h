#pragma once

#include <functional>
#include <optional>

#include "common/world/movement.h"

// Searches for a place in which a character fits.
namespace rubble {

/// What a character that is moved out of something may not cross, besides the top of a platform. Its whole
/// box stays clear of the walls, or if it starts in them, its centre does. Its centre enters none of the
/// bodies that it is not in already.
struct Barriers {
    const Mask& walls;
    Indexed<Obstacle> bodies;
};

/// The nearest centre within `reach_px` at which the character fits, and of equally near ones the highest.
/// With barriers, it must be able to go there in a straight line.
std::optional<Pixel> nearest_free_place(Pixel centre, int reach_px, const Surroundings& surroundings,
                                        const Tuning& tuning = {},
                                        const std::optional<Barriers>& barriers = {});

/// The first place that is free and `is_wanted`, in a breadth-first search that goes round the barriers. It
/// takes steps of half the character's size, and tries at most 65,536 places in and just around the level.
std::optional<Pixel> reachable_free_place(Pixel centre, const Surroundings& surroundings,
                                          const Tuning& tuning, const Barriers& barriers,
                                          const std::function<bool(Pixel)>& is_wanted);

}  // namespace rubble
