#include <algorithm>
#include <array>

#include "common/protocol/block_chances.h"

namespace rubble {
namespace {

/// In 256ths. tests/priors counted them over sample storms. They are part of the wire format, so other
/// numbers would need another encoding.
constexpr std::array<std::uint8_t, block_chance_count> counted_priors{
#include "common/protocol/block_priors.inc"
};

}  // namespace

const BlockChances& block_priors() {
    static const auto priors = [] {
        std::array<Chance, block_chance_count> chances{};
        std::ranges::transform(counted_priors, chances.begin(),
                               [](int prior) { return static_cast<Chance>(prior * 16 + 8); });
        return std::bit_cast<BlockChances>(chances);
    }();
    return priors;
}

}  // namespace rubble
