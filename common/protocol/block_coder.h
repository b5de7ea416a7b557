#pragma once

#include <algorithm>
#include <cstdlib>
#include <optional>
#include <utility>

#include "common/protocol/block_motion.h"
#include "common/protocol/block_priors.h"

// The model that codes a block's move since its newest baseline. Most blocks of a storm are in free flight or
// at rest, and both can be predicted almost exactly, so the model first codes which case a block is in and
// then spends bits only on what that case leaves open:
//
// - new, with fewer than two baselines: it moves as the block before it did;
// - unmoved: nothing more is sent;
// - in free flight: FlightForecast bounds each axis to a few steps, and only the choice among them is sent;
// - creeping in a heap: small moves, predicted from its last two;
// - hit: its height is coded from where it was, where it would have flown to or where a neighbour landed, and
//   that tells how much of its sideways move and its turn were made in flight.
//
// Blocks of one burst tend to behave alike, so what the last block did picks the next one's probabilities.
// Every constant here is part of the wire format; docs/packed-encoding.md gives the same model as pseudocode.
namespace rubble {

/// The number of bits in the magnitude of `steps`.
constexpr int size_of(std::int64_t steps) {
    return static_cast<int>(std::bit_width(static_cast<std::uint64_t>(steps < 0 ? -steps : steps)));
}

/// Enough for any distance between a place in range and a guess.
inline constexpr int max_miss_size = 24;

/// How far off a guess is: its size, counted outwards from the expected one, then its sign and its bits.
template <typename Coder>
std::int32_t code_miss(Coder& coder, MissProbabilities& probabilities, int expected_size, std::int32_t miss) {
    const int true_size = size_of(miss);
    int size = expected_size;
    if (size > 0 && coder.bit(probabilities.is_smaller, true_size < size)) {
        --size;
        for (int n = 0; size > 0 && coder.bit(probabilities.smaller_still[std::min(n, 3)], true_size < size);
             ++n)
            --size;
    } else {
        for (int n = 0;
             size < max_miss_size && coder.bit(probabilities.larger[std::min(n, 4)], true_size > size); ++n)
            ++size;
    }
    if (size == 0) return 0;
    const bool negative = coder.bit(probabilities.negative, miss < 0);
    std::int32_t magnitude = 1;
    if (size > 1) {
        const auto bits = static_cast<std::uint32_t>(std::abs(miss));
        magnitude = coder.bit(probabilities.second_bit, (bits >> (size - 2) & 1) != 0) ? 3 : 2;
        magnitude = magnitude << (size - 2) | static_cast<std::int32_t>(code_bits(coder, size - 2, bits));
    }
    return negative ? -magnitude : magnitude;
}

/// Codes the blocks of one burst, by rising part.
template <typename Coder>
class BlockCoder {
public:
    /// `born` is the burst's first tick.
    BlockCoder(Coder& coder, BlockProbabilities& probabilities, Tick tick, Baselines baselines, Tick born,
               std::int64_t gravity)
        : coder_(coder), probabilities_(probabilities), forecast_(tick, baselines, gravity) {
        if (baselines.empty() || baselines[0].tick <= born) return;
        spin_reach_ = (tick - baselines[0].tick) * fine_step / (baselines[0].tick - born);
    }

    /// Returns the place that was written or read.
    BlockSteps code(const BlockPast& past, const BlockSteps& place) {
        const BlockSteps origin = past.count == 0 ? neighbour_ : past.places[0];
        BlockSteps move{};
        if constexpr (Coder::knows_values) {
            for (std::size_t axis = 0; axis < 3; ++axis)
                move[axis] = shortest(place[axis] - origin[axis], axis);
        }
        move = past.count < 2 ? code_newcomer(past, origin, move) : code_move(past, move);
        // The limit only keeps hostile bytes from adding up to an overflow.
        constexpr std::int32_t limit = 1 << 22;
        neighbour_ = {std::clamp(origin[y_axis] + move[y_axis], -limit, limit),
                      std::clamp(origin[x_axis] + move[x_axis], -limit, limit),
                      (origin[angle_axis] + move[angle_axis]) & (block_angle_steps - 1)};
        return neighbour_;
    }

private:
    enum Outcome : std::uint8_t { unmoved, flew, strayed };

    /// Codes `move` against `guess`. With `mirrored`, the miss has its sign turned.
    std::int32_t code_axis(MissProbabilities& probabilities, int expected_size, std::size_t axis,
                           std::int32_t guess, bool mirrored, std::int32_t move) {
        const int side = mirrored ? -1 : 1;
        return shortest(guess + side * code_miss(coder_, probabilities, expected_size,
                                                 side * shortest(move - guess, axis)),
                        axis);
    }

    /// Blocks start unturned, and all with the same upward speed.
    BlockSteps code_newcomer(const BlockPast& past, const BlockSteps& origin, BlockSteps move) {
        const std::int32_t turned = shortest(origin[angle_axis], angle_axis);
        const BlockSteps guess = past.count == 0
                                     ? BlockSteps{0, 0, -turned}
                                     : BlockSteps{newcomer_fall_, 0, nearest_step(turned * spin_reach_)};
        for (std::size_t axis = 0; axis < 3; ++axis) {
            int& expected = newcomer_sizes_[axis];
            move[axis] = code_axis(probabilities_.newcomer[past.count][axis], expected, axis, guess[axis],
                                   false, move[axis]);
            if (axis != y_axis)
                expected = (expected + size_of(shortest(move[axis] - guess[axis], axis)) + 1) / 2;
        }
        newcomer_fall_ = std::clamp(move[y_axis], -(1 << 20), 1 << 20);
        return move;
    }

    BlockSteps code_move(const BlockPast& past, const BlockSteps& move) {
        const std::int32_t pace = forecast_.pace(past);
        const bool rested = pace == 0 && (past.count == 2 || past.places[2] == past.places[0]);
        const int gait = rested ? 0 : std::min(1 + size_of(pace) / 2, 4);
        const Outcome before = std::exchange(outcome_, strayed);
        if (gait < 4 && !coder_.bit(probabilities_.moved[gait][before], move != BlockSteps{})) {
            outcome_ = unmoved;
            return {};
        }
        if (gait < 3) return code_creep(past, pace, move);

        const FreeFlight flight = forecast_.flight(past);
        const std::int32_t fall = nearest_step(flight.middle(y_axis));
        const int descent = fall < 0 ? 0 : fall < 48 ? 1 : fall < 96 ? 2 : fall < 256 ? 3 : 4;
        const int floor = !floor_ ? 0 : past.places[0][y_axis] + fall > *floor_ + 24 ? 2 : 1;
        Probability& probability = probabilities_.strayed[std::clamp<std::size_t>(flight.witnesses, 2, 4) - 2]
                                                         [descent][before == strayed][floor];
        if (flight.witnesses >= 2 &&
            !coder_.bit(probability, Coder::knows_values && !is_within(flight, move))) {
            outcome_ = flew;
            return code_flight(flight, move);
        }
        return gait < 4 ? code_creep(past, pace, move)
                        : code_hit(past.places[0], flight, descent, floor, move);
    }

    static bool is_within(const FreeFlight& flight, const BlockSteps& move) {
        for (std::size_t axis = 0; axis < 3; ++axis) {
            const std::int32_t guess = nearest_step(flight.middle(axis));
            const std::int32_t steps = guess + shortest(move[axis] - guess, axis);
            if (steps < nearest_step(flight.least[axis]) || steps > nearest_step(flight.most[axis]))
                return false;
        }
        return true;
    }

    BlockSteps code_flight(const FreeFlight& flight, BlockSteps move) {
        const auto fall_bounds = std::pair(flight.least[y_axis], flight.most[y_axis]);
        for (std::size_t axis = 0; axis < 3; ++axis) {
            const std::int32_t choices =
                nearest_step(flight.most[axis]) - nearest_step(flight.least[axis]) + 1;
            const std::int64_t width = flight.most[axis] - flight.least[axis];
            std::int32_t guess = nearest_step(flight.middle(axis));
            const std::int64_t off_centre = flight.middle(axis) - guess * fine_step;
            // How far the middle is from rounding the other way, against how unsure it is.
            std::int64_t context =
                std::min<std::int64_t>((fine_step / 2 - std::abs(off_centre)) * 16 / (width + 1), 7);
            if (width > fine_step * 9 / 4)
                context = 8 + (width > fine_step * 13 / 4) + (width > fine_step * 5);
            const bool twin = axis == y_axis && fall_bounds == twin_bounds_;
            if (twin) guess = twin_fall_;
            const int side = off_centre < 0 ? -1 : 1;
            const std::int32_t miss = side * shortest(move[axis] - guess, axis);
            move[axis] = guess + side * code_near_miss(probabilities_.in_flight[twin ? 11 : context],
                                                       twin ? choices * 2 - 1 : choices, miss);
        }
        twin_bounds_ = fall_bounds;
        twin_fall_ = move[y_axis];
        return move;
    }

    /// With two choices, the other lies on the side that the middle leans to.
    std::int32_t code_near_miss(Probability* probabilities, std::int32_t choices, std::int32_t miss) {
        if (choices == 1 || !coder_.bit(probabilities[0], miss != 0)) return 0;
        if (choices == 2) return 1;
        const bool negative = coder_.bit(probabilities[1], miss < 0);
        std::int32_t size = 1;
        while (size < choices / 2 && coder_.bit(probabilities[std::min(size + 1, 4)], std::abs(miss) > size))
            ++size;
        return negative ? -size : size;
    }

    BlockSteps code_creep(const BlockPast& past, std::int32_t pace, BlockSteps move) {
        int stirred = 0;
        for (std::size_t axis = 0; axis < 3; ++axis) {
            const std::int32_t recent = past.travel(0, axis);
            const std::int32_t earlier = past.travel(1, axis);
            const int unrest = std::min(
                size_of(2 * std::abs(recent) + std::abs(earlier) + (axis == angle_axis ? 0 : pace / 8)), 4);
            int expected = axis == y_axis ? unrest / 2 : std::max(unrest / 2, stirred - 1);
            std::int32_t heading = recent != 0 ? recent : earlier;
            if (axis == angle_axis) {
                expected = std::max(unrest - 1, std::min(stirred, 8) + 1);
                if (move[x_axis] != 0) heading = move[x_axis];
            }
            const std::int32_t guess = std::int64_t{recent} * earlier > 0 ? recent : 0;
            move[axis] = code_axis(probabilities_.creep[axis][unrest][std::min(stirred, 3)], expected, axis,
                                   guess, heading < 0, move[axis]);
            stirred = std::max(stirred, std::min(size_of(move[axis]), 12));
        }
        return move;
    }

    /// The height is told from where it was, where it was flying to, or where a neighbour landed.
    std::int32_t code_height(std::int32_t last, std::int32_t fall, bool flew_long, int descent, int floor,
                             std::int32_t move) {
        const bool may_land = floor_ && descent >= 2;
        const std::array<std::int32_t, 3> bases{0, fall, may_land ? *floor_ - last : 0};
        int base = 0;
        for (const int other : {1, 2}) {
            if (size_of(move - bases[other]) < size_of(move - bases[base])) base = other;
        }
        Probability* probabilities = probabilities_.height_base[flew_long][floor][descent];
        base = !coder_.bit(probabilities[0], base != 0)              ? 0
               : may_land && coder_.bit(probabilities[1], base == 2) ? 2
                                                                     : 1;
        move =
            code_axis(probabilities_.height[flew_long][base][descent], 4, y_axis, bases[base], false, move);
        if (descent >= 2 && move < fall - 8 && (!floor_ || base != 1)) floor_ = last + move;
        return move;
    }

    /// The height says how much of the way it flew. After a hit it is slower, and usually rolls.
    BlockSteps code_hit(const BlockSteps& last, const FreeFlight& flight, int descent, int floor,
                        BlockSteps move) {
        const bool flew_long = flight.witnesses > 2;
        const BlockSteps free{nearest_step(flight.middle(y_axis)), nearest_step(flight.middle(x_axis)),
                              nearest_step(flight.middle(angle_axis))};
        move[y_axis] = code_height(last[y_axis], free[y_axis], flew_long, descent, floor, move[y_axis]);
        const bool landed = free[y_axis] > 0 && move[y_axis] < free[y_axis] - 3;
        const std::int64_t flown_64ths =
            landed ? std::clamp<std::int64_t>(13 + std::int64_t{51} * move[y_axis] / free[y_axis], 0, 64) : 0;
        const auto flown = [&](std::size_t axis) {
            return static_cast<std::int32_t>(free[axis] * flown_64ths / 64);
        };

        int shock = std::min(size_of(move[y_axis] - free[y_axis]), 9);
        const int speed = std::min(size_of(free[x_axis]), 12);
        const std::int32_t x_guess =
            landed ? flown(x_axis) + (free[x_axis] - flown(x_axis)) * 3 / 5 : free[x_axis];
        move[x_axis] =
            code_axis(probabilities_.sideways[flew_long][shock / 2][speed < 5   ? 0
                                                                    : speed < 7 ? 1
                                                                                : 2],
                      std::min(speed, shock + 1) / 2 + 1, x_axis, x_guess, free[x_axis] < 0, move[x_axis]);

        constexpr int roll_per_step = 6;
        shock = std::clamp(size_of(move[x_axis] - free[x_axis]) + 1, shock, 9);
        const std::int32_t rolled = flown(angle_axis) + roll_per_step * (move[x_axis] - flown(x_axis));
        const auto size_from = [&](std::int32_t guess) {
            return size_of(shortest(move[angle_axis] - guess, angle_axis));
        };
        const bool rolls = coder_.bit(probabilities_.rolls[flew_long][landed][shock / 2],
                                      size_from(rolled) < size_from(free[angle_axis]));
        move[angle_axis] = code_axis(
            probabilities_.turn[flew_long][rolls][shock / 2][size_of(move[x_axis]) > 4], 5, angle_axis,
            rolls ? rolled : free[angle_axis], move[x_axis] < (rolls ? 0 : free[x_axis]), move[angle_axis]);
        return move;
    }

    Coder& coder_;
    BlockProbabilities& probabilities_;
    FlightForecast forecast_;
    std::int64_t spin_reach_ = 0;

    /// The context that earlier blocks of the burst leave for the next.
    BlockSteps neighbour_{};
    Outcome outcome_ = flew;
    std::int32_t newcomer_fall_ = 0;
    std::array<int, 3> newcomer_sizes_{0, 3, 3};
    std::pair<std::int64_t, std::int64_t> twin_bounds_{1, 0};
    std::int32_t twin_fall_ = 0;
    std::optional<std::int32_t> floor_;
};

}  // namespace rubble
