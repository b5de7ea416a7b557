#include "common/protocol/block_priors.h"

#include <algorithm>
#include <array>

namespace rubble {
namespace {

/// In 256ths. They were counted over sample storms. They are part of the wire format, so other
/// numbers would need another encoding.
constexpr std::array<std::uint8_t, block_probability_count> counted_priors{
#include "common/protocol/block_priors.inc"
};

}  // namespace

const BlockProbabilities& block_priors() {
    static const auto priors = [] {
        std::array<Probability, block_probability_count> probabilities{};
        std::ranges::transform(counted_priors, probabilities.begin(),
                               [](int prior) { return static_cast<Probability>(prior * 16 + 8); });
        return std::bit_cast<BlockProbabilities>(probabilities);
    }();
    return priors;
}

}  // namespace rubble
