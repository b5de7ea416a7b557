#pragma once

#include <deque>
#include <span>
#include <string_view>

#include "common/world/event.h"

namespace rubble {

/// No event shows for longer.
inline constexpr Tick event_memory_ticks = 5 * ticks_per_second;

/// Whether it is for everyone, or for that player. A recording holds every player's.
inline bool is_meant_for(std::string_view viewer, const Event& event) {
    return !kind_of(event.type).is(event_trait::addressed) || event.player.empty() || event.player == viewer;
}

/// The events of the last few seconds, which effects and news are drawn from.
class RecentEvents {
public:
    /// Call it with each tick that is shown, and the events that led to it.
    void observe(Tick now, std::span<const Event> events) {
        // A recording has been wound back.
        if (now < tick_) std::erase_if(events_, [&](const Event& event) { return event.tick >= now; });
        tick_ = now;
        events_.insert(events_.end(), events.begin(), events.end());
        while (!events_.empty() &&
               (events_.size() > max_kept || events_.front().tick + event_memory_ticks < now))
            events_.pop_front();
    }

    /// Oldest first.
    const std::deque<Event>& events() const { return events_; }

private:
    static constexpr std::size_t max_kept = 512;

    std::deque<Event> events_;
    Tick tick_ = 0;
};

}  // namespace rubble
