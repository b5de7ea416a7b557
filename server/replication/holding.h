#pragma once

#include <algorithm>
#include <optional>
#include <utility>
#include <vector>

#include "server/replication/held_ticks.h"
#include "server/replication/sight.h"

namespace rubble {

/// What one client holds of one group.
struct Holding {
    HeldTicks held;
    /// When it was last sent with bodies.
    std::optional<Tick> sent_at;
    /// When it last came into sight. Nothing from before can be a baseline.
    Tick in_sight_since = 0;
    /// The members in sight, and since when. Without a view size, that is all of them for ever.
    Members seen = all_members;
    Tick seen_since = 0;
    /// Those that were in sight before, each until a tick; the last is until `seen_since`. The present ones
    /// are kept apart, since every snapshot reads them and few read these.
    std::vector<std::pair<Tick, Members>> seen_until;

    Members seen_at(Tick tick) const {
        if (tick >= seen_since) return seen;
        return std::ranges::find_if(seen_until, [&](const auto& until) { return tick < until.first; })
            ->second;
    }

    void see(Members members, Tick now) {
        if (members == seen) return;
        std::erase_if(seen_until, [&](const auto& until) { return until.first + max_baseline_age <= now; });
        seen_until.emplace_back(now, std::exchange(seen, members));
        seen_since = now;
    }
};

}  // namespace rubble
