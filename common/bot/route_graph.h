#pragma once

#include <cstdint>
#include <optional>
#include <unordered_map>
#include <vector>

#include "common/bot/route.h"
#include "common/core/time.h"

// How routes are found. No level comes with a map for it: where a stride leads is found by playing it out
// with the real movement code, so a route can do whatever a player can. The search is A*, with landings as
// nodes and strides as edges. Landings in one small cell count as one node, which stands where the first of
// them did.
//
// Playing a node's strides takes some 200 moves, so the graph keeps what it has found, and all characters of
// one build share it. It is never told of changes. Each node has a fingerprint of the ground, bodies and
// zones that its strides swept, and a search that does not trust the node takes that again, which is a
// hundred times cheaper than the strides.
//
// A search that runs out of budget is dropped, and begun afresh in a later tick. The nodes that it explored
// stay, so it gets further each time, and there is no half-done search to keep or to save.
namespace rubble {

struct RouteRequest {
    Vec2 destination;
    /// How many nodes it may try.
    int max_places = 0;
    /// Nodes that were last checked before this tick are checked again.
    Tick trusts_since = 0;
    /// The same for the nodes near the start, after a route has failed there.
    Tick surprised_at = 0;
    /// How often it has run out of budget. After too many, it makes do with what it has found.
    int tries = 0;

    void serialize(Archive& archive);
};

class RouteGraph {
public:
    static constexpr int most_places = 3'000;

    /// Nothing if the budget ran out. Each call explores at least one node, whatever the budget.
    std::optional<Route> search(RouteRequest& request, const MoveState& from,
                                const MappedSurroundings& surroundings, Tick now, WorkBudget& budget);

    /// For a character that could not do here what its route said. The next search starts exactly where it
    /// is.
    void relearn(const MoveState& state);

    void serialize(Archive& archive);

private:
    class Search;
    using NodeIndex = std::uint32_t;

    struct Edge {
        Stride stride;
        NodeIndex to = 0;
        int cost = 0;
        Rect swept;
    };

    struct Node {
        /// Of its cell and of the build and rope of those who use it.
        std::uint64_t key = 0;
        /// What the MoveState has besides.
        Pixel centre;
        Pixel remainder;
        Pixel velocity;
        int rope_length = 0;
        bool grounded = false;

        /// What the edges depend on. It is empty until the node is explored.
        Rect reach;
        std::uint64_t fingerprint = 0;
        Tick checked_at = 0;
        std::vector<Edge> edges;

        void stand_as(const MoveState& state);
        MoveState state_for(const MoveState& character) const;
    };

    /// Adds the node if it is new.
    NodeIndex node_at(const MoveState& state);

    std::vector<Node> nodes_;
    /// Only ever looked up, so its order never counts.
    std::unordered_map<std::uint64_t, NodeIndex> by_key_;
};

}  // namespace rubble
