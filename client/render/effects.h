#pragma once

#include <deque>
#include <span>

#include "client/paint/pen.h"
#include "client/render/landings.h"
#include "client/scene/recent_events.h"
#include "client/scene/scene.h"

namespace rubble {

/// Fire, smoke and sparks. Each is drawn from its event and its age alone, so a recording shows the same
/// picture at any speed.
class Effects {
public:
    /// Call it with each view that is shown, and the events that led to it.
    void observe(const Scene& scene, std::span<const Event> events);

    void draw(const Pen& world, const Scene& scene) const;

private:
    struct Puff {
        Vec2 at;
        Tick tick = 0;
    };

    RecentEvents recent_;
    std::deque<Puff> puffs_;
    LandingWatch landings_;
    std::deque<Thud> thuds_;
    Tick tick_ = 0;
};

}  // namespace rubble
