#pragma once

#include "common/protocol/snapshot.h"

namespace rubble {

/// The recent ticks at which a client is known to have a group.
class HeldTicks {
public:
    void add(Tick tick);
    bool has(Tick tick) const { return newest_ - tick < 64 && (bits_ >> (newest_ - tick) & 1) != 0; }
    bool has_since(Tick tick) const { return bits_ != 0 && newest_ >= tick; }
    /// Without the later ones.
    HeldTicks up_to(Tick tick) const;

    /// Up to `most` of them, none before `known_since`, spaced as the codec likes them.
    BaselineAges baselines(Tick now, Tick known_since, std::size_t most = max_baselines) const;

private:
    Tick newest_ = 0;
    /// Bit n stands for n ticks before the newest.
    std::uint64_t bits_ = 0;
};

}  // namespace rubble
