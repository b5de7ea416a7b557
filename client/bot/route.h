#pragma once

#include "client/bot/rehearsal.h"

namespace rubble {

/// The places at which strides land, one after another, on a way that a character can really go.
class Route {
public:
    Route() = default;
    /// Searches at most `max_places`, and leads to the nearest one if none is at the destination.
    Route(const Situation& situation, Vec2 destination, int max_places);

    Vec2 destination() const { return destination_; }
    bool reaches_destination() const { return reaches_destination_; }

    /// The stride that gets furthest along. Nothing at the end, or if the character has lost the way.
    std::optional<Stride> follow(const Situation& situation, Vec2 destination);

private:
    struct Waypoint {
        Pixel centre;
        /// From the start.
        int ticks = 0;
    };

    /// The waypoint ahead that suits a place best, and how far along the place then is, in ticks.
    std::pair<std::size_t, int> progress_at(Pixel centre) const;

    std::vector<Waypoint> waypoints_;
    std::size_t passed_ = 0;
    Vec2 destination_;
    bool reaches_destination_ = false;
};

}  // namespace rubble
