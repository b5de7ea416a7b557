#pragma once

#include <algorithm>

#include "tests/bench/measure.h"

// The storm scene in other engines, as their manuals would have one build it: a box for each wall and block,
// default iterations, and sleeping allowed. The blocks start as Rubble's do.
namespace rubble {

inline constexpr int storm_ticks = 300;

struct StormRun {
    TickTimes times;
    /// The most that the heap grew by, sampled after each tick.
    std::int64_t peak_bytes = 0;
    /// Blocks that are not inside the arena at the end.
    int lost = 0;

    /// Times `storm_ticks` calls of step(tick), after setting up at `heap_before`.
    template <typename Step>
    void play(std::int64_t heap_before, Step step) {
        for (int tick = 0; tick < storm_ticks; ++tick) {
            times.time([&] { step(tick); });
            peak_bytes = std::max(peak_bytes, heap_bytes() - heap_before);
        }
    }
};

bool is_inside_storm_arena(double x_px, double y_px);

/// With continuous collision, which is Box2D's default.
StormRun storm_in_box2d(int rows, bool blocks_collide);
/// The blocks ignore each other. Chipmunk has no continuous collision.
/// Its default broad phase is a tree; a spatial hash suits many small, equal shapes better.
StormRun storm_in_chipmunk(int rows, bool spatial_hash);

}  // namespace rubble
