#pragma once

#include <array>
#include <cstdint>

#include "common/protocol/group_codec.h"

// Where a block should be now, from where it was. It is all whole numbers, so both ends guess alike.
namespace rubble {

/// Steps along y, x and the angle, which is the order that they are sent in.
using BlockSteps = std::array<std::int32_t, 3>;
inline constexpr std::size_t y_axis = 0;
inline constexpr std::size_t x_axis = 1;
inline constexpr std::size_t angle_axis = 2;

/// A "fine" value is fixed point, in 65,536ths of a step.
inline constexpr int fine_bits = 16;
inline constexpr std::int64_t fine_step = 1 << fine_bits;

constexpr std::int32_t nearest_step(std::int64_t fine) {
    return static_cast<std::int32_t>((fine + fine_step / 2) >> fine_bits);
}

/// For an angle, the same turn the short way round.
constexpr std::int32_t shortest(std::int32_t steps, std::size_t axis) {
    constexpr int half_turn = block_angle_steps / 2;
    return axis == angle_axis ? ((steps + half_turn) & (block_angle_steps - 1)) - half_turn : steps;
}

/// By tile kind, in fine steps a tick a tick.
std::vector<std::int64_t> block_gravities(const MatchSetup& setup);

/// A block's places in the baselines that have it, the newest first.
struct BlockPast {
    std::array<BlockSteps, max_baselines> places{};
    std::size_t count = 0;

    /// From baseline `n + 1` to baseline `n`, or 0 if there is no such pair.
    std::int32_t travel(std::size_t n, std::size_t axis) const {
        return n + 1 < count ? shortest(places[n][axis] - places[n + 1][axis], axis) : 0;
    }
};

/// How far a block has moved from its newest baseline, if nothing has touched it.
struct FreeFlight {
    /// Bounds on the move along each axis, as fine values.
    std::array<std::int64_t, 3> least{};
    std::array<std::int64_t, 3> most{};
    /// How many baselines, from the newest, lie on one flight.
    std::size_t witnesses = 0;

    std::int64_t middle(std::size_t axis) const { return (least[axis] + most[axis]) >> 1; }
};

/// Each baseline is a true place rounded to a step, so each pair of them bounds the place now. Together they
/// often leave only one step that it can be.
class FlightForecast {
public:
    FlightForecast(Tick tick, Baselines baselines, std::int64_t gravity);

    /// Both need two baselines.
    FreeFlight flight(const BlockPast& past) const;
    /// The steps along all axes together that it would go at the pace between the newest two.
    std::int32_t pace(const BlockPast& past) const;

private:
    std::array<std::int64_t, max_baselines> drop_{};
    /// For a newer and an older baseline: the age of the newer, over the ticks between them, as a fine value.
    std::array<std::array<std::int64_t, max_baselines>, max_baselines> reach_{};
    /// The ticks from each baseline to the newest, over the same for the one before, as a fine value.
    std::array<std::int64_t, max_baselines> stretch_{};
};

}  // namespace rubble
