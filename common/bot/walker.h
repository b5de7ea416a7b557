#pragma once

#include <optional>

#include "common/bot/route_graph.h"

namespace rubble {

/// Takes one character to a place, or as near to it as there is a way. It only walks, jumps, climbs and
/// swims. Its controls must apply in the very tick for which they are given, so it suits the server alone.
class Walker {
public:
    enum class Status : std::uint8_t { under_way, arrived, no_way };

    /// Call it once a tick, before input(). Without budget, it finishes its stride and then waits.
    Status step(Vec2 destination, const MoveState& state, const MappedSurroundings& surroundings,
                RouteGraph& graph, Tick now, WorkBudget& budget);
    Input input() const { return stride_ ? stride_->input_at(stride_age_) : Input{}; }

    /// It waits for a route, and is between strides, so that the route will start where it stands.
    bool wants_search() const { return request_ && !stride_; }
    void search(const MoveState& state, const MappedSurroundings& surroundings, RouteGraph& graph, Tick now,
                WorkBudget& budget);

    void serialize(Archive& archive);

private:
    std::optional<Stride> follow_route(const MoveState& state, Lookahead& lookahead);
    void take(Stride stride);

    Route route_;
    std::optional<RouteRequest> request_;
    std::optional<Stride> stride_;
    int stride_age_ = 0;
    /// Since it last passed a waypoint.
    int idle_strides_ = 0;
    /// The least that any route to this destination had left to do, and the searches since that one.
    int least_left_ = INT32_MAX;
    int setbacks_ = 0;
    /// The request trusts nothing from before it was made.
    bool is_second_search_ = false;
    /// It has arrived, and takes one last step.
    bool is_centring_ = false;
    bool has_passed_destination_ = false;
    bool has_given_up_ = false;
};

}  // namespace rubble
