#pragma once

#include "client/bot/situation.h"
#include "common/world/movement.h"

namespace rubble {

/// The longest that a bot holds a stride before it thinks again.
inline constexpr int stride_ticks = 14;
inline constexpr int longest_lookahead_ticks = 100;

/// Controls to hold for a moment.
struct Stride {
    std::int8_t move = 0;
    bool jump = false;
    std::int8_t climb = 0;
    /// For how long it steers. Past `stride_ticks`, only `move` is kept up, and only in the air.
    int ticks = stride_ticks;
};

/// Where a stride ends: on its feet, on a ladder, in water or on a rope, unless it falls for long.
struct Landing {
    MoveState state;
    int ticks = 0;
    bool is_fatal = false;
    /// The first tick at which it touched the destination.
    std::optional<int> arrival;
};

/// Tries strides out with the real movement code, among bodies that are taken to stay where they are.
class Lookahead {
public:
    Lookahead(const Situation& situation, Vec2 destination);

    Landing play(const MoveState& from, Stride stride) const;

    bool touches_destination(const MoveState& state) const;
    /// Whether up and down move it.
    bool can_climb(const MoveState& state) const;
    bool stands_on_platform(const MoveState& state) const;

private:
    const Situation& situation_;
    Pixel destination_;
    std::vector<Obstacle> obstacles_;
};

}  // namespace rubble
