#pragma once

#include <deque>
#include <vector>

#include "server/replication/group_baselines.h"

// Clients who are each sent only some of a group's samples hold different baselines, and would each need an
// encoding of their own. Scalable video has the same problem, and this is its answer. A group's snapshots lie
// in layers: every eighth in the base, those halfway between in the next, and so on.
//
//     snapshot   0 1 2 3 4 5 6 7 8
//     parent     . 0 0 2 0 4 4 6 0
//
// A client is sent a sample only if it was sent the parent, and the baselines are the parent and its
// forebears. So whichever layers a client has room for, one encoding suits it.
namespace rubble {

class TemporalLayers {
public:
    /// Where a group's present sample lies.
    struct Layer {
        RecentTicks forebears;
        /// The ticks since the parent, which is also how long a client who misses this sample must wait.
        Tick span = 0;
        bool is_base = false;
    };

    explicit TemporalLayers(int snapshot_rate);

    /// Call for each snapshot.
    void advance(Tick tick);
    /// Groups of different phases take turns to be in the base.
    const Layer& at(std::size_t phase) const { return by_place_[(snapshots_ + phase) % by_place_.size()]; }

private:
    std::size_t snapshots_ = 0;
    /// Of the snapshots that may be baselines, the newest first.
    std::deque<Tick> ticks_;
    /// By the snapshots since the last in the base.
    std::vector<Layer> by_place_;
};

}  // namespace rubble
