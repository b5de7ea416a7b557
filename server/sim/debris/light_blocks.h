#pragma once

#include <cstdint>
#include <vector>

#include "common/core/hash.h"
#include "server/sim/debris/block_plan.h"
#include "server/sim/weapons/blast.h"

namespace rubble {

/// Light blocks, one array a quantity so that loops over them use vector instructions. Those loops only add,
/// multiply and compare, a lane at a time, so they give the same bits as scalar code on every CPU.
class LightBlocks {
public:
    std::vector<float> x, y, angle;
    /// In pixels and radians a second.
    std::vector<float> vx, vy, spin;
    std::vector<float> half_width, half_height, radius;
    std::vector<float> gravity, bounce;
    /// 1, or 0 for a sleeper, whose velocities are 0.
    std::vector<float> awake;
    /// Where it has been for the last `resting_ticks`.
    std::vector<float> resting_x, resting_y;
    std::vector<std::uint8_t> resting_ticks;
    /// Ticks spent near a surface since it woke, up to 255.
    std::vector<std::uint8_t> contact_ticks;
    std::vector<std::uint8_t> part;
    /// Scratch space of the step: how far it can fly without touching anything.
    std::vector<float> headroom;

    std::size_t size() const { return x.size(); }
    Vec2 centre(std::size_t i) const { return {x[i], y[i]}; }

    void add(const BlockPlan& plan, float gravity_px_per_s2);
    void wake(std::size_t i);
    /// Wakes those that could be touching a rectangle.
    void wake(Rect rect);
    void throw_by(const Blast& blast);
    void hash(Hasher& hasher) const;

    /// Blocks are marked first and removed together, since removing one moves all after it.
    void doom(std::size_t first, std::size_t count);
    bool any_doomed() const { return any_doomed_; }
    std::size_t count_doomed(std::size_t first, std::size_t count) const;
    void remove_doomed();

private:
    template <typename Visit>
    void for_each_array(Visit visit);

    std::vector<std::uint8_t> doomed_;
    bool any_doomed_ = false;
};

}  // namespace rubble
