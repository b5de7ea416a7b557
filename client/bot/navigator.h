#pragma once

#include "client/bot/route.h"

namespace rubble {

/// Keeps a route up to date, and rations the searches for one.
class Navigator {
public:
    /// Nothing while it knows no way that leads nearer. `max_places` bounds a search.
    std::optional<Stride> steer(const Situation& situation, Vec2 destination, int max_places);

    /// For a bot that gets nowhere by its route. It searches again, unless it has done so lately.
    void doubt_route(Tick now);

private:
    Route route_;
    Tick next_search_ = 0;
    /// Searches in a row that did not reach the destination.
    int failures_ = 0;
};

}  // namespace rubble
