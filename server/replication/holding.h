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
    /// The members in sight, each from the tick at which that came to be so. Empty if all are.
    std::vector<std::pair<Tick, Members>> seen;

    Members seen_at(Tick tick) const {
        const auto entry =
            std::find_if(seen.rbegin(), seen.rend(), [&](const auto& since) { return since.first <= tick; });
        return entry == seen.rend() ? all_members : entry->second;
    }

    void see(Members members, Tick now) {
        if (seen.empty() || seen.back().second != members) seen.emplace_back(now, members);
        while (seen.size() > 1 && seen[1].first + max_baseline_age <= now) seen.erase(seen.begin());
    }
};

}  // namespace rubble
