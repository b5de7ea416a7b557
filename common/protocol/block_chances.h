#pragma once

#include "common/protocol/range_coder.h"

namespace rubble {

/// For code_miss().
struct MissChances {
    Chance is_smaller;
    Chance smaller_still[4];
    Chance larger[5];
    Chance negative;
    Chance second_bit;
};

/// Every chance that coding a burst learns. BlockCoder says what each is indexed by.
struct BlockChances {
    MissChances newcomer[2][3];
    Chance moved[4][3];
    Chance strayed[3][5][2][3];
    Chance in_flight[12][5];
    MissChances creep[3][5][4];
    Chance height_base[2][3][5][2];
    MissChances height[2][3][5];
    MissChances sideways[2][5][3];
    Chance rolls[2][2][5];
    MissChances turn[2][2][5][2];
};

inline constexpr std::size_t block_chance_count = sizeof(BlockChances) / sizeof(Chance);

/// Where each burst starts from. A burst is too short to learn much, so these matter most.
const BlockChances& block_priors();

}  // namespace rubble
