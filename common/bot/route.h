#pragma once

#include <optional>
#include <utility>
#include <vector>

#include "common/bot/lookahead.h"

namespace rubble {

/// The places at which strides land, one after another, on a way that a character could really go. It seldom
/// stands exactly where the search did, and the ground changes, so each stride is played out before it is
/// taken.
class Route {
public:
    struct Waypoint {
        Pixel centre;
        /// From the start, in ticks of walking.
        int cost = 0;
        /// What led on to the next.
        Stride stride;
    };

    enum class End : std::uint8_t {
        /// At the nearest place to the destination of all that can be reached.
        dead_end,
        /// At the nearest of those that the search was allowed to try.
        unfinished,
        at_destination,
        /// The last stride touches the destination on its way, and lands elsewhere.
        past_destination,
    };

    Route() = default;
    Route(std::vector<Waypoint> waypoints, Vec2 destination, End end)
        : waypoints_(std::move(waypoints)), destination_(destination), end_(end) {}

    const std::vector<Waypoint>& waypoints() const { return waypoints_; }
    /// The waypoint that the character was last at.
    std::size_t passed() const { return passed_; }
    Vec2 destination() const { return destination_; }
    End end() const { return end_; }
    bool reaches_destination() const { return end_ >= End::at_destination; }
    /// Whether the destination has moved too far for the route to serve.
    bool is_stale(Vec2 position, Vec2 destination) const;

    /// Plays out every stride, and gives the one that gets furthest along. It suits a player whose timing is
    /// loose. Nothing at the end, or if the character has lost the way.
    std::optional<Stride> best_stride(const MoveState& state, Lookahead& lookahead);
    /// The same at a tenth of the cost, for a character that will hold the stride to the tick. It keeps to
    /// the search's own strides for as long as they work.
    std::optional<Stride> next_stride(const MoveState& state, Lookahead& lookahead);

    void serialize(Archive& archive);

private:
    /// The waypoint ahead that suits a place best, and how far along the place then is.
    std::pair<std::size_t, int> progress_at(Pixel centre) const;

    std::vector<Waypoint> waypoints_;
    std::size_t passed_ = 0;
    Vec2 destination_;
    End end_ = End::unfinished;
};

/// A walk that ends as near to `x` as whole ticks allow. Nothing if the character is that near already.
std::optional<Stride> walk_to(int x, const MoveState& state, const Settings& settings);

/// For what is saved of routes: no place is further from the origin than this.
inline constexpr double farthest_place_px = 1 << 20;

}  // namespace rubble
