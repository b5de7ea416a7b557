#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "common/world/event.h"
#include "common/world/match_setup.h"
#include "common/world/view.h"
#include "common/world/world.h"

namespace rubble {

/// A match to show: a live one, or a recording.
class Source {
public:
    Source() = default;
    Source(const Source&) = delete;
    Source& operator=(const Source&) = delete;
    virtual ~Source() = default;

    /// Moves on to `now`. It never waits.
    virtual void advance(Instant now) = 0;

    /// Rises when setup() and world() become other objects. While it is 0, call nothing below.
    virtual std::uint32_t generation() const = 0;
    virtual const MatchSetup& setup() const = 0;
    virtual const World& world() const = 0;
    virtual const View& view() const = 0;
    /// The moment that view() shows, in ticks.
    virtual double time() const = 0;
    /// The character that this end plays.
    virtual std::optional<Slot> slot() const = 0;
    /// The name that the server knows this end by. Empty for a recording.
    virtual std::string_view player() const { return {}; }
    /// The server's hash of the tick, where it is known.
    virtual std::optional<std::uint64_t> hash() const = 0;

    /// What has changed in world(), and what has happened, since the last call.
    virtual std::vector<Rect> take_changes() = 0;
    virtual std::vector<Event> take_events() = 0;
};

}  // namespace rubble
