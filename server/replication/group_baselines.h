#pragma once

#include <algorithm>
#include <bit>
#include <optional>
#include <utility>
#include <vector>

#include "common/protocol/snapshot.h"
#include "server/replication/interest.h"

namespace rubble {

/// Some of the last 64 ticks, such as those at which a client has a group.
class RecentTicks {
public:
    void add(Tick tick);
    bool has(Tick tick) const { return newest_ - tick < 64 && (bits_ >> (newest_ - tick) & 1) != 0; }
    bool has_since(Tick tick) const { return bits_ != 0 && newest_ - std::countr_zero(bits_) >= tick; }
    RecentTicks among(const RecentTicks& others) const;

    /// Up to `most` of them, none before `known_since`, spaced as the codec likes them.
    BaselineAges baselines(Tick now, Tick known_since, std::size_t most = max_baselines) const;

private:
    Tick newest_ = 0;
    /// Bit n stands for n ticks before the newest.
    std::uint64_t bits_ = 0;
};

/// Which samples of one group a client holds, and which members each had. The next is coded against them.
struct GroupBaselines {
    /// Delivered, and so were their baselines.
    RecentTicks acked;
    RecentTicks sent;
    /// When the group was last sent with bodies.
    std::optional<Tick> sent_at;
    /// When the group last came into sight. Nothing from before can be a baseline.
    Tick relevant_since = 0;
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
