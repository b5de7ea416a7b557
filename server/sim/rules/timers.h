#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <utility>
#include <vector>

#include "common/core/time.h"
#include "server/script/script_call.h"
#include "server/script/script_value.h"

namespace rubble {

inline constexpr std::size_t max_timers = 4'096;

/// The sandbox keeps its function, under its id.
struct Timer {
    std::int64_t id = 0;
    Tick due = 0;
    /// 0 for one that goes off once.
    Tick period = 0;
};

/// When the functions that a script gave to `after` and `every` are to be called.
class Timers {
public:
    /// These are the script's calls.
    ScriptValue start(ScriptCall& call, Tick now, bool repeats);
    ScriptValue cancel(ScriptCall& call);

    /// The one that has been due longest, and of those the oldest. It is removed, or else set for its next
    /// turn.
    std::optional<Timer> take_due(Tick now);

    /// For a checkpoint. restore() is for new Timers, and throws InputError.
    std::int64_t last_id() const { return last_id_; }
    std::vector<Timer> list() const;
    void restore(std::int64_t last_id, const std::vector<Timer>& timers);

private:
    void add(const Timer& timer);
    bool remove(std::int64_t id);

    std::int64_t last_id_ = 0;
    std::map<std::int64_t, Timer> by_id_;
    std::set<std::pair<Tick, std::int64_t>> queue_;
};

}  // namespace rubble
