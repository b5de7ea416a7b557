#pragma once

#include <array>
#include <cstdint>
#include <cstdlib>

#include "common/protocol/group_codec.h"

// Guesses at where a block is now, from where it was. It is all whole numbers, so both ends guess alike.
namespace rubble {

/// y, x and angle, which is the order that they are sent in.
using BlockPlace = std::array<std::int32_t, 3>;
inline constexpr std::size_t angle_axis = 2;

/// Guesses are in 256ths of a step.
inline constexpr int guess_shift = 8;
using BlockGuess = std::array<std::int64_t, 3>;

/// The short way round, for an angle.
constexpr std::int64_t steps_between(std::int64_t from, std::int64_t to, std::size_t axis) {
    constexpr int half_turn = block_angle_steps / 2;
    return axis == angle_axis ? ((to - from + half_turn) & (block_angle_steps - 1)) - half_turn : to - from;
}

constexpr std::int64_t nearest_step(std::int64_t guess) {
    return (guess + (1 << (guess_shift - 1))) >> guess_shift;
}

/// Extends the path through two ticks by `ahead` more.
class Extrapolation {
public:
    constexpr Extrapolation() = default;
    constexpr Extrapolation(std::int64_t gap, std::int64_t ahead, std::int64_t gravity)
        : scale_((ahead << 16) / gap), drop_(gravity * ahead * (ahead + gap) / 2) {}

    /// A straight line through `last`, which lies `travel` from the place before it.
    constexpr BlockGuess line(const BlockPlace& last, const BlockGuess& travel) const {
        BlockGuess guess{};
        for (std::size_t axis = 0; axis < guess.size(); ++axis) {
            guess[axis] = (std::int64_t{last[axis]} << guess_shift) + (travel[axis] * scale_ >> (16 - guess_shift));
        }
        return guess;
    }

    /// How far below that line free fall takes it.
    constexpr std::int64_t drop() const { return drop_; }

private:
    std::int64_t scale_ = 0;
    std::int64_t drop_ = 0;
};

/// What the baselines show a block to have been doing.
enum class Habit : std::uint8_t { unseen, seen_once, resting, creeping, moving, flying, sliding };
inline constexpr std::size_t habit_count = 7;

struct BlockOutlook {
    Habit habit = Habit::unseen;
    BlockPlace last{};
    BlockGuess line{};
    std::int64_t drop = 0;
    /// The steps from the second baseline to the first.
    BlockGuess travel{};
};

/// The part of guessing that all the blocks of a group share.
class BlockForecast {
public:
    BlockForecast(Tick tick, Baselines baselines, int gravity);

    /// From a block's places in the baselines, the newest first. There must be one at least.
    BlockOutlook outlook(std::span<const BlockPlace> past) const;

private:
    Extrapolation short_;
    Extrapolation long_;
    /// From the third and first baselines back to the second, to see whether one path joins all three.
    Extrapolation between_;
};

}  // namespace rubble
