#pragma once

#include <algorithm>

#include "tests/server/sim/play.h"
#include "tests/support/heap.h"

namespace rubble {

inline constexpr int yard_floor_y = 640;

/// A wide floor, on which blocks drop gently and stay.
inline TestLevel yard() {
    TestLevel level = TestLevel(Rect{0, -640, 1280, 1408}).terrain({0, yard_floor_y, 1280, 128});
    level.settings.debris.impulse = 20;
    level.settings.debris.lifetime = 600;
    return level;
}

/// The yard with walls round a pit from x = 576 to 736.
inline TestLevel pit() {
    return yard().solid({544, -640, 32, 1280}).solid({736, -640, 32, 1280});
}

inline float heap_height(const Play& play, float floor_y = yard_floor_y) {
    return height_px(blocks_in(play.view(), play.sim.setup()), floor_y);
}

inline int count_in(const Play& play, Rect rect) {
    return static_cast<int>(
        std::ranges::count_if(play.blocks(), [&](Vec2 at) { return rect.contains(pixel_at(at)); }));
}

/// Nothing of the debris changes, not even what cannot be seen.
inline bool is_asleep(Play& play) {
    TickHashes before = play.sim.hashes();
    TickHashes after = play.run(1).sim.hashes();
    return after[Subsystem::debris] == before[Subsystem::debris];
}

}  // namespace rubble
