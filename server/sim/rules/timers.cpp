#include "server/sim/rules/timers.h"

#include <algorithm>

#include "common/core/error.h"

namespace rubble {

ScriptValue Timers::start(ScriptCall& call, Tick now, bool repeats) {
    constexpr std::int64_t steps_per_timer = 50;
    constexpr double longest_wait_s = 1'000'000;
    call.spend(steps_per_timer);
    const Tick wait = std::max<Tick>(ticks_in(call.number("seconds", 0, longest_wait_s)), 1);
    if (by_id_.size() == max_timers)
        throw InputError("{} timers are running already; cancel one first", max_timers);
    call.keep_function("callback", last_id_ + 1);
    add({++last_id_, now + wait, repeats ? wait : 0});
    return last_id_;
}

ScriptValue Timers::cancel(ScriptCall& call) {
    if (call.skips()) return false;
    if (!call.next_is_integer()) call.refuse_next("timer", "what rubble.after or rubble.every returned");
    const std::int64_t id = call.integer("timer");
    call.drop_function(id);
    return remove(id);
}

std::optional<Timer> Timers::take_due(Tick now) {
    if (queue_.empty() || queue_.begin()->first > now) return std::nullopt;
    const Timer timer = by_id_.at(queue_.begin()->second);
    remove(timer.id);
    if (timer.period != 0) add({timer.id, now + timer.period, timer.period});
    return timer;
}

std::vector<Timer> Timers::list() const {
    std::vector<Timer> timers;
    timers.reserve(by_id_.size());
    for (const auto& [id, timer] : by_id_) timers.push_back(timer);
    return timers;
}

void Timers::restore(std::int64_t last_id, const std::vector<Timer>& timers) {
    if (last_id < 0 || last_id > INT64_MAX / 2 || timers.size() > max_timers)
        throw InputError("there are too many timers");
    last_id_ = last_id;
    for (const Timer& timer : timers) {
        if (timer.id > last_id || by_id_.contains(timer.id) || timer.period > INT32_MAX)
            throw InputError("timer {} has a wrong id or period", timer.id);
        add(timer);
    }
}

void Timers::add(const Timer& timer) {
    by_id_.emplace(timer.id, timer);
    queue_.emplace(timer.due, timer.id);
}

bool Timers::remove(std::int64_t id) {
    const auto node = by_id_.extract(id);
    if (node) queue_.erase({node.mapped().due, id});
    return !node.empty();
}

}  // namespace rubble
