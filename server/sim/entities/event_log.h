#pragma once

#include <functional>
#include <utility>
#include <vector>

#include "common/world/event.h"
#include "common/world/pose.h"

namespace rubble {

/// The events of one step.
struct EventLog {
    /// `prop` is the one that the event is about, which only the listener is told.
    void report(Event event, EntityId prop = 0) {
        event.tick = tick;
        if (listener) listener(event, prop);
        events.push_back(std::move(event));
    }

    Tick tick = 0;
    std::vector<Event> events;
    std::function<void(const Event&, EntityId)> listener;
};

}  // namespace rubble
