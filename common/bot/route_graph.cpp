#include "common/bot/route_graph.h"

#include <algorithm>
#include <limits>
#include <queue>
#include <tuple>

#include "common/core/hash.h"

namespace rubble {
namespace {

constexpr Pixel place_cell_px{12, 8};
/// The search takes a pixel of distance to cost this many ticks of the usual pace. That is more than it does,
/// which favours a quick answer over the shortest way.
constexpr float distance_weight = 1.6F;
/// Else a character would hop all the way, since a jump goes further than a walk.
constexpr int jump_cost_factor = 2;
/// A graph with more starts again from nothing, which bounds memory and checkpoints.
constexpr std::size_t max_graph_nodes = 12'000;
constexpr float doubted_px = 100;
constexpr int max_search_tries = 1'200;
/// A search that has run out of budget this often is likely to try every place, so it may overdraw by this
/// much.
constexpr int tries_before_credit = 8;
constexpr std::int64_t long_search_credit = 6'000;

/// Changes when anything does that could change a move within `area`.
std::uint64_t fingerprint_of(Rect area, const MappedSurroundings& surroundings, WorkBudget& budget) {
    const Mask& blocked = surroundings.blocked;
    const Rect inside = intersection(area, blocked.area());
    Hasher hasher;
    blocked.for_each_chunk_under(inside, [&](std::size_t index) {
        const Rect chunk = blocked.chunk_rect(index);
        const Rect part = intersection(inside, chunk).moved({-chunk.x, -chunk.y});
        const std::uint64_t columns = bits_between(part.x, part.right());
        Chunk rows;
        for (int row = 0; row < part.height; ++row)
            rows[row] = blocked.chunks()[index][part.y + row] & columns;
        hasher.add_array<std::uint64_t>(std::span(rows).first(part.height));
    });
    int bodies = 0;
    surroundings.obstacles.for_each_in(area, [&](const Obstacle& body) {
        hasher.add(body.id, body.bounds.x, body.bounds.y, body.bounds.width, body.bounds.height);
        ++bodies;
    });
    surroundings.known_zones->for_each_in(area, [&](const ActiveZone& near) {
        const Rect part = intersection(near.bounds, area);
        const Zone& zone = *near.zone;
        hasher.add(part.x, part.y, part.width, part.height, zone.climb, zone.buoyancy, zone.drag,
                   zone.gravity_scale);
    });
    budget.left -= 1 + std::int64_t{inside.width} * inside.height / 32'768 + bodies / 32;
    return hasher.value();
}

}  // namespace

void RouteRequest::serialize(Archive& archive) {
    archive.within(farthest_place_px, "a search's destination", destination);
    archive.between(max_places, 0, RouteGraph::most_places, "a search's size");
    archive.between(tries, 0, max_search_tries, "a search's age");
    archive(trusts_since, surprised_at);
}

void RouteGraph::Node::stand_as(const MoveState& state) {
    *this = {key, state.centre, state.remainder, state.velocity, state.rope.length, state.grounded};
}

MoveState RouteGraph::Node::state_for(const MoveState& character) const {
    MoveState state{.centre = centre,
                    .remainder = remainder,
                    .velocity = velocity,
                    .grounded = grounded,
                    .tuning = character.tuning};
    if (rope_length != 0) {
        state.rope = character.rope;
        state.rope.length = rope_length;
    }
    return state;
}

RouteGraph::NodeIndex RouteGraph::node_at(const MoveState& state) {
    const Tuning& tuning = state.tuning;
    Hasher hasher;
    hasher.add(floor_div(state.centre.x, place_cell_px.x), floor_div(state.centre.y, place_cell_px.y),
               tuning.width, tuning.height, tuning.max_step, tuning.walk, tuning.jump, tuning.gravity);
    if (state.rope.length != 0) hasher.add(state.rope.point);
    const auto [entry, is_new] = by_key_.try_emplace(hasher.value(), static_cast<NodeIndex>(nodes_.size()));
    if (is_new) nodes_.emplace_back(Node{entry->first}).stand_as(state);
    return entry->second;
}

void RouteGraph::relearn(const MoveState& state) {
    const NodeIndex index = node_at(state);
    nodes_[index].stand_as(state);
}

/// One try at a request.
class RouteGraph::Search {
public:
    Search(RouteGraph& graph, const RouteRequest& request, const MoveState& character,
           const MappedSurroundings& surroundings, Tick now, WorkBudget& budget)
        : graph_(graph),
          request_(request),
          character_(character),
          around_(surroundings),
          now_(now),
          budget_(budget),
          lookahead_(surroundings, request.destination, budget),
          ticks_per_px_(
              distance_weight * subpixels_per_px /
              static_cast<float>(std::max(build_of(surroundings.settings, character.tuning).walk, 16))) {
        character_.frozen = false;
    }

    std::optional<Route> run() {
        const MoveState start =
            is_falling(character_, around_) ? lookahead_.play(character_, {.ticks = 0}).state : character_;
        if (lookahead_.touches_destination(start))
            return Route({{start.centre}}, request_.destination, Route::End::at_destination);
        nearest_ = node_for(start);
        reach(nearest_, {.cost = 0, .came_from = nearest_});
        while (!open_.empty()) {
            const auto [estimate, index, arriving_edge] = open_.top();
            open_.pop();
            if (arriving_edge >= 0) {
                if (auto route = arrive(index, arriving_edge)) return route;
            } else if (!visits_[index].is_closed) {
                if (places_ == request_.max_places) return route_to(nearest_, Route::End::unfinished);
                visits_[index].is_closed = true;
                if (!bring_up_to_date(index)) return give_up();
                expand(index);
            }
        }
        return route_to(nearest_, Route::End::dead_end);
    }

    int places() const { return places_; }

private:
    struct Visit {
        int cost = std::numeric_limits<int>::max();
        NodeIndex came_from = 0;
        std::uint8_t edge = 0;
        bool is_closed = false;
    };

    /// An estimate, a node, and -1 or that edge of the node which may touch the destination.
    using Candidate = std::tuple<int, NodeIndex, int>;

    float distance_px(NodeIndex index) const {
        return length(to_vec(graph_.nodes_[index].centre) - request_.destination);
    }

    /// A node whose footing has been filled in or dug away moves to the new landing.
    NodeIndex node_for(const MoveState& landing) {
        const NodeIndex index = graph_.node_at(landing);
        Node& node = graph_.nodes_[index];
        if (node.centre == landing.centre) return index;
        const Rect box = build_of(around_.settings, landing.tuning).box_at(node.centre);
        const Rect floor{box.x, box.bottom(), box.width, 1};
        const bool has_lost_floor = node.grounded && around_.is_free(floor) && !around_.has_platform(floor);
        // The edges of a node that this search has passed must stay as they are.
        const bool is_passed = index < visits_.size() && visits_[index].is_closed;
        if (!is_passed && (has_lost_floor || !around_.is_free(box))) node.stand_as(landing);
        return index;
    }

    void explore(NodeIndex index) {
        const MoveState from = graph_.nodes_[index].state_for(character_);
        std::vector<Edge> edges;
        Rect reach;
        for (const Stride stride : strides_from(from, around_)) {
            const Landing landing = lookahead_.play(from, stride);
            reach = enclosing(reach, landing.swept);
            if (landing.is_fatal) continue;
            const int cost = landing.ticks * (stride.jump ? jump_cost_factor : 1);
            edges.push_back({stride, node_for(landing.state), cost, landing.swept.grown(1)});
        }
        Node& node = graph_.nodes_[index];
        node.edges = std::move(edges);
        // A walker feels for a step up or down.
        node.reach = reach.grown(build_of(around_.settings, from.tuning).max_step + 1);
        node.fingerprint = fingerprint_of(node.reach, around_, budget_);
        node.checked_at = now_;
    }

    /// False if that takes more than is left of the budget.
    bool bring_up_to_date(NodeIndex index) {
        Node& node = graph_.nodes_[index];
        const bool is_explored = !node.reach.empty();
        const bool is_near = length(to_vec(node.centre - character_.centre)) < doubted_px;
        const Tick trusts_since = std::max(request_.trusts_since, is_near ? request_.surprised_at : 0);
        if (is_explored && node.checked_at >= trusts_since) return true;
        if (budget_.is_spent() && has_worked_) return false;
        has_worked_ = true;
        if (is_explored && fingerprint_of(node.reach, around_, budget_) == node.fingerprint) {
            node.checked_at = now_;
        } else {
            explore(index);
        }
        return true;
    }

    void reach(NodeIndex index, Visit visit) {
        if (index >= visits_.size()) visits_.resize(graph_.nodes_.size());
        if (visits_[index].is_closed || visit.cost >= visits_[index].cost) return;
        visits_[index] = visit;
        const float left_px = distance_px(index);
        open_.emplace(visit.cost + round_to_int(left_px * ticks_per_px_), index, -1);
        if (left_px < distance_px(nearest_)) nearest_ = index;
    }

    void expand(NodeIndex index) {
        ++places_;
        const int cost = visits_[index].cost;
        const std::vector<Edge>& edges = graph_.nodes_[index].edges;
        for (std::size_t i = 0; i < edges.size(); ++i) {
            reach(edges[i].to, {cost + edges[i].cost, index, static_cast<std::uint8_t>(i)});
            if (edges[i].swept.contains(pixel_at(request_.destination)))
                open_.emplace(cost + edges[i].cost, index, static_cast<int>(i));
        }
    }

    /// Edges serve every destination, so only playing one shows whether it touches this one.
    std::optional<Route> arrive(NodeIndex index, int edge) {
        const Node& node = graph_.nodes_[index];
        Stride stride = node.edges[edge].stride;
        const Landing landing = lookahead_.play_until_arrival(node.state_for(character_), stride);
        if (!landing.arrival || landing.is_fatal) return std::nullopt;
        std::vector<Route::Waypoint> waypoints = waypoints_to(index);
        waypoints.back().stride = stride;
        waypoints.push_back({landing.state.centre, visits_[index].cost + landing.ticks});
        return Route(std::move(waypoints), request_.destination,
                     lookahead_.touches_destination(landing.state) ? Route::End::at_destination
                                                                   : Route::End::past_destination);
    }

    std::optional<Route> give_up() const {
        if (request_.tries < max_search_tries) return std::nullopt;
        return route_to(nearest_, Route::End::unfinished);
    }

    std::vector<Route::Waypoint> waypoints_to(NodeIndex index) const {
        std::vector<Route::Waypoint> waypoints{{graph_.nodes_[index].centre, visits_[index].cost}};
        while (visits_[index].came_from != index) {
            const Visit& visit = visits_[index];
            index = visit.came_from;
            const Node& node = graph_.nodes_[index];
            waypoints.push_back({node.centre, visits_[index].cost, node.edges[visit.edge].stride});
        }
        std::ranges::reverse(waypoints);
        return waypoints;
    }

    Route route_to(NodeIndex index, Route::End end) const {
        return {waypoints_to(index), request_.destination, end};
    }

    RouteGraph& graph_;
    const RouteRequest& request_;
    MoveState character_;
    const MappedSurroundings& around_;
    Tick now_;
    WorkBudget& budget_;
    Lookahead lookahead_;
    float ticks_per_px_;
    /// By node.
    std::vector<Visit> visits_;
    std::priority_queue<Candidate, std::vector<Candidate>, std::greater<>> open_;
    NodeIndex nearest_ = 0;
    int places_ = 0;
    bool has_worked_ = false;
};

std::optional<Route> RouteGraph::search(RouteRequest& request, const MoveState& from,
                                        const MappedSurroundings& surroundings, Tick now,
                                        WorkBudget& budget) {
    if (nodes_.size() > max_graph_nodes) *this = {};
    const std::int64_t credit =
        request.tries >= tries_before_credit
            ? std::min(long_search_credit, INT64_MAX - std::max<std::int64_t>(budget.left, 0))
            : 0;
    budget.left += credit;
    Search search(*this, request, from, surroundings, now, budget);
    std::optional<Route> route = search.run();
    budget.left -= credit;
    // Known nodes are charged only now, or passing them again could leave nothing for new ones.
    budget.left -= 4 + search.places() / 2 + std::ssize(nodes_) / 1'024;
    if (!route) ++request.tries;
    return route;
}

void RouteGraph::serialize(Archive& archive) {
    constexpr std::size_t most_edges = 16;
    constexpr int dearest = jump_cost_factor * longest_lookahead_ticks;
    archive.list(nodes_, max_graph_nodes + most_edges * most_places, [&](Node& node) {
        archive(node.key, node.grounded, node.reach, node.fingerprint, node.checked_at);
        archive.within(farthest_place_px, "a route's place", node.centre);
        archive.within(subpixels_per_px, "a route's place", node.remainder);
        archive.within(2.0 * max_speed_subpixels, "a route's speed", node.velocity);
        archive.between(node.rope_length, 0, 2.0 * max_rope_px * subpixels_per_px, "a route's rope");
        archive.list(node.edges, most_edges, [&](Edge& edge) {
            edge.stride.serialize(archive);
            archive(edge.to, edge.swept);
            archive.require(edge.to < nodes_.size(), "a stride's end");
            archive.between(edge.cost, 0, dearest, "a stride's cost");
        });
    });
    if (!archive.is_loading()) return;
    for (NodeIndex index = 0; index < nodes_.size(); ++index) by_key_.emplace(nodes_[index].key, index);
}

}  // namespace rubble
