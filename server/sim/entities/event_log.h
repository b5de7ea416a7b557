#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <utility>
#include <vector>

#include "common/world/event.h"
#include "common/world/pose.h"

namespace rubble {

/// What the rules are told of an event, beyond what clients are.
struct EventDetails {
    /// Who broke a tile or carved.
    std::string by;
    /// Of an explosion.
    std::string weapon;
    std::uint32_t tile_kind = 0;
    /// Where the tile lay.
    Pixel place;
    /// What a carve took, by MaterialId.
    std::vector<int> pixels;
};

/// The events of one step.
struct EventLog {
    /// `subject` is the entity that the event is about. Only the listener is told of it, and of the details.
    void report(Event event, EntityId subject = 0, const EventDetails& details = {}) {
        event.tick = tick;
        if (listener) listener(event, subject, details);
        events.push_back(std::move(event));
    }

    Tick tick = 0;
    std::vector<Event> events;
    std::function<void(const Event&, EntityId, const EventDetails&)> listener;
    /// Whether the listener wants carves, whose pixels take time to count. It may be empty.
    std::function<bool()> wants_carves;
};

}  // namespace rubble
