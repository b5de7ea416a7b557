#pragma once

#include <algorithm>
#include <vector>

#include "tests/bench/measure.h"
#include "tests/support/heap.h"

// The storm scene in other engines, as their manuals would have one build it: a box for each wall and block,
// default iterations, and sleeping allowed. The blocks start as Rubble's do.
namespace rubble {

inline constexpr int storm_ticks = 300;

struct StormRun {
    TickTimes times;
    /// The most that the heap grew by, sampled after each tick.
    std::int64_t peak_bytes = 0;
    /// It is storm_ticks if some block never slept.
    int ticks_until_asleep = 0;
    /// At the end.
    std::vector<HeapBlock> blocks;

    /// Times `storm_ticks` calls of step(tick), after setting up at `heap_before`.
    template <typename Step, typename IsAwake>
    void play(std::int64_t heap_before, Step step, IsAwake is_awake) {
        for (int tick = 0; tick < storm_ticks; ++tick) {
            times.time([&] { step(tick); });
            peak_bytes = std::max(peak_bytes, heap_bytes() - heap_before);
            if (is_awake()) ticks_until_asleep = tick + 1;
        }
    }
};

/// When two blocks collide. In the pile, it is once either has touched something.
enum class Collide : std::uint8_t { never, always, once_touched };

/// With continuous collision, which is Box2D's default.
StormRun storm_in_box2d(int rows, bool blocks_collide);
/// With its spatial hash, which suits many small, equal shapes far better than its default tree. Chipmunk has
/// no continuous collision.
StormRun storm_in_chipmunk(int rows, Collide collide);

}  // namespace rubble
