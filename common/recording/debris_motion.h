#pragma once

#include <vector>

#include "common/recording/deltas.h"
#include "common/world/view.h"

namespace rubble {

/// Codes debris from one tick to the next as the `motion` of schema/recording.fbs. A block mostly moves as
/// it did a tick before, so nearly every number is tiny. A new one knows no debris, as a key frame needs.
class DebrisMotion {
public:
    /// Appends how the last tick's bursts went on, and removes those from `bursts`, which leaves the new.
    void encode(std::vector<BurstView>& bursts, Bytes& motion);
    /// Puts them back in front of the new. Throws InputError.
    void decode(std::vector<BurstView>& bursts, VarintReader& motion);

private:
    struct Velocity {
        std::int32_t x = 0;
        std::int32_t y = 0;
        std::int32_t angle = 0;
    };
    struct Tracked {
        BurstView burst;
        /// How each block moved in the last tick.
        std::vector<Velocity> velocities;
    };

    static void drop_block(Tracked& tracked, std::size_t index);
    static void encode_burst(Tracked& tracked, const BurstView& now, Bytes& motion);
    static void decode_burst(Tracked& tracked, VarintReader& motion);
    void track_new(const std::vector<BurstView>& fresh);

    std::vector<Tracked> tracked_;
};

}  // namespace rubble
