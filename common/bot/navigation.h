#pragma once

#include <optional>

#include "common/bot/situation.h"

// How a bot gets somewhere. Where the way is plain, it takes the stride that lands nearest. Otherwise it
// follows a route from the RouteGraph.
namespace rubble {

/// Plays out a few strides, and picks the one that lands nearest the destination. One that ends below the
/// level is picked only if all do. Nothing if it has not arrived, and no safe stride brings it nearer.
std::optional<Stride> choose_stride(const Situation& situation, Vec2 destination);

/// Whether ground would remain under a click's crater, so that it opens no hole to fall out through.
bool is_safe_to_carve(const Situation& situation, Pixel centre);

/// Whether the bot has walls on both sides, and no way past them by walking, jumping, climbing or swimming.
/// Nothing if the budget ran out before it could tell.
std::optional<bool> is_in_a_hole(const Situation& situation);

/// Keeps a route up to date, and rations the searches for one.
class Navigator {
public:
    /// Nothing while it knows no way that leads nearer. `max_places` bounds a search.
    std::optional<Stride> steer(const Situation& situation, Vec2 destination, int max_places);

    /// For a bot that gets nowhere by its route. It searches again, unless it has done so lately.
    void replan(Tick now);

    bool wants_search() const { return request_.has_value(); }
    /// Says whether it has finished.
    bool search(const MoveState& state, const MappedSurroundings& surroundings, RouteGraph& graph, Tick now,
                WorkBudget& budget);
    /// Whether it has asked for a route so lately that it is worth standing still for.
    bool expects_route(Tick now) const;
    /// Whether the last search was for about that place, and did not get there.
    bool found_no_way(Vec2 position, Vec2 destination) const;

    void serialize(Archive& archive);

private:
    Route route_;
    std::optional<RouteRequest> request_;
    Tick asked_at_ = 0;
    Tick next_search_ = 0;
    /// Searches in a row that did not reach the destination.
    int failures_ = 0;
};

}  // namespace rubble
