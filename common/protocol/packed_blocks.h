#pragma once

#include "common/protocol/block_motion.h"
#include "common/protocol/packed_members.h"

// The packed encoding of a burst. Each block picks one of a few guesses, and sends how far off it is.
namespace rubble {

/// By tile kind, in 256ths of a block step a tick a tick.
std::vector<int> block_gravities(const MatchSetup& setup);

/// All the chances that coding a burst learns, in one row so that a table can start them off.
struct BlockChances {
    static constexpr std::size_t per_choice = 3;
    static constexpr std::size_t choices = habit_count * per_choice;
    static constexpr std::size_t per_miss = 12;
    static constexpr std::size_t miss_contexts = 128;

    std::array<Chance, choices + 3 * miss_contexts * per_miss> all;
};

extern const BlockChances block_priors;

struct BurstContext {
    GroupKey key;
    Tick tick = 0;
    Baselines baselines;
    std::span<const int> gravities;
};

/// Returns the bodies that were written or read. For a RangeEncoder or a RangeDecoder.
template <typename Coder>
View code_blocks(Coder& coder, BlockChances& chances, const BurstContext& context, const View& bodies);

}  // namespace rubble
