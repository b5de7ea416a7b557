#pragma once

#include <functional>
#include <utility>
#include <vector>

#include "common/world/event.h"
#include "common/world/pose.h"

namespace rubble {

/// The events of one step.
struct EventLog {
    /// `subject` is the prop or the character that the event is about, which only the listener is told.
    void report(Event event, EntityId subject = 0) {
        event.tick = tick;
        if (listener) listener(event, subject);
        events.push_back(std::move(event));
    }

    Tick tick = 0;
    std::vector<Event> events;
    std::function<void(const Event&, EntityId)> listener;
};

}  // namespace rubble
