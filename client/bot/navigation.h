#pragma once

#include <optional>
#include <utility>
#include <vector>

#include "client/bot/lookahead.h"

// How a bot gets somewhere. It has no map: it finds where a stride leads by playing it out with the real
// movement code, so it can do whatever a player can. Where the way is plain, it takes the stride that lands
// nearest. Otherwise it searches by A*, with landings as nodes and strides as edges. The ground changes all
// the time, so a route is only a list of waypoints, and each stride along it is chosen afresh.
namespace rubble {

/// Plays out a few strides, and picks the one that lands nearest the destination. One that ends below the
/// level is picked only if all do. Nothing if it has not arrived, and no safe stride brings it nearer.
std::optional<Stride> choose_stride(const Situation& situation, Vec2 destination);

/// Whether ground would remain under a click's crater, so that it opens no hole to fall out through.
bool is_safe_to_carve(const Situation& situation, Pixel centre);

/// Whether the bot has walls on both sides, and no way past them by walking, jumping, climbing or swimming.
bool is_in_a_hole(const Situation& situation);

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

/// Keeps a route up to date, and rations the searches for one.
class Navigator {
public:
    /// Nothing while it knows no way that leads nearer. `max_places` bounds a search.
    std::optional<Stride> steer(const Situation& situation, Vec2 destination, int max_places);

    /// For a bot that gets nowhere by its route. It searches again, unless it has done so lately.
    void replan(Tick now);

private:
    Route route_;
    Tick next_search_ = 0;
    /// Searches in a row that did not reach the destination.
    int failures_ = 0;
};

}  // namespace rubble
