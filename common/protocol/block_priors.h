#pragma once

#include "common/protocol/range_coder.h"

namespace rubble {

/// For code_miss().
struct MissProbabilities {
    Probability is_smaller;
    Probability smaller_still[4];
    Probability larger[5];
    Probability negative;
    Probability second_bit;
};

/// Every adaptive probability of the debris codec. BlockCoder says what each is indexed by.
struct BlockProbabilities {
    MissProbabilities newcomer[2][3];
    Probability moved[4][3];
    Probability strayed[3][5][2][3];
    Probability in_flight[12][5];
    MissProbabilities creep[3][5][4];
    Probability height_base[2][3][5][2];
    MissProbabilities height[2][3][5];
    MissProbabilities sideways[2][5][3];
    Probability rolls[2][2][5];
    MissProbabilities turn[2][2][5][2];
};

inline constexpr std::size_t block_probability_count = sizeof(BlockProbabilities) / sizeof(Probability);

/// The probabilities that each burst starts with. A burst is too short to adapt them much, so these matter
/// most.
const BlockProbabilities& block_priors();

}  // namespace rubble
