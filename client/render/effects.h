#pragma once

#include <deque>
#include <span>

#include "client/render/font.h"
#include "client/render/landings.h"
#include "client/render/scene.h"
#include "common/world/event.h"

namespace rubble {

/// No event shows for longer.
inline constexpr Tick effect_memory_ticks = 5 * ticks_per_second;

/// Fire, smoke and sparks. Each is drawn from its event and its age alone, so a recording shows the same
/// picture at any speed.
class Effects {
public:
    /// Call it with each view that is shown, and the events that led to it.
    void observe(const Scene& scene, std::span<const Event> events);

    void draw(const Pen& world, const Scene& scene, Font& font) const;

    /// Oldest first.
    const std::deque<Event>& recent_events() const { return events_; }

private:
    struct Puff {
        Vec2 at;
        Tick tick = 0;
    };

    std::deque<Event> events_;
    std::deque<Puff> puffs_;
    LandingWatch landings_;
    std::deque<Thud> thuds_;
    Tick tick_ = 0;
};

}  // namespace rubble
