#pragma once

#include <cstdint>
#include <vector>

#include "common/core/archive.h"
#include "common/core/geometry.h"
#include "server/pile/kernels/kernels.h"

namespace rubble::pile {

struct NewBlock {
    Vec2 centre;
    Vec2 size;
    Vec2 velocity_px_per_s;
    float spin_rad_per_s = 0;
    float gravity_px_per_s2 = 0;
    float bounce = 0;
    /// Blocks with the same number start by passing through each other.
    std::uint32_t burst = 0;
    /// Solid to other blocks from above only.
    bool one_way = false;
    /// Within half a turn of 0.
    float angle = 0;
    float density = 1;
};

/// Fresh blocks of one burst pass through each other. If they met from the start, they would cancel each
/// other's sideways speed in one tick. A block has landed once the ground bears it, even through others.
enum class Phase : std::uint8_t { fresh, touched, landed };

enum class Activity : std::uint8_t { vacant, awake, asleep };

/// What the kernels do not read of a block. It has no padding, so that it can be saved as bytes.
struct Block {
    float angle = 0;
    float radius = 0;
    float mass = 0;
    float gravity_px_per_s2 = 0;
    float bounce = 0;
    std::uint32_t burst = 0;
    /// Where it has been for the last `calm_ticks`.
    Vec2 calm_centre;
    float calm_angle = 0;
    /// The id of the body that it lies on, even through other blocks, and the share of its weight that does.
    std::uint32_t bearer = 0;
    float borne_share = 0;
    /// The strength of gravity where it is.
    float pull_px_per_s2 = 0;
    std::uint16_t calm_ticks = 0;
    /// Ticks in contact since it last slept.
    std::uint16_t restless_ticks = 0;
    Activity activity = Activity::vacant;
    Phase phase = Phase::fresh;
    bool one_way = false;
    /// Something has pushed on it in this step, or it is in a fluid.
    bool is_held = false;

    bool is_awake() const { return activity == Activity::awake; }
    bool is_asleep() const { return activity == Activity::asleep; }
    /// 1, -1, or 0 without gravity.
    float down() const { return std::min(std::max(gravity_px_per_s2 * 1e6F, -1.0F), 1.0F); }
    /// Two blocks make no contact if these are the same, and not -1.
    std::int32_t kin() const {
        const std::int32_t awake =
            phase == Phase::fresh ? static_cast<std::int32_t>(burst % sleepers_kin) : -1;
        return is_asleep() ? sleepers_kin : awake;
    }

    static constexpr std::int32_t sleepers_kin = 1 << 30;
};
static_assert(sizeof(Block) == 56);

/// A round place from which support may have gone.
struct Disturbance {
    Vec2 centre;
    float radius = 0;
};

/// Every block, in parallel arrays. A block keeps its index, or slot, for life; 0 stands for the ground.
class Blocks {
public:
    std::vector<Block> states{1};
    std::vector<Place> places{1};
    std::vector<Shape> shapes{1};
    std::vector<Motion> motions{1};
    /// Set for blocks that broke off under a piece, which they would otherwise hold up.
    std::vector<bool> passes_pieces{false};
    /// Where blocks have woken or gone since the last step, which wakes what lay on them.
    std::vector<Disturbance> disturbances;

    /// One past the last index.
    BlockIndex end() const { return static_cast<BlockIndex>(states.size()); }
    std::size_t count() const { return states.size() - 1 - vacant_.size(); }
    std::size_t awake_count() const { return awake_count_; }
    BlockArrays arrays() const { return {places.data(), shapes.data(), motions.data()}; }
    Vec2 centre(BlockIndex slot) const { return {places[slot].x, places[slot].y}; }
    Vec2 velocity(BlockIndex slot) const { return {motions[slot].x, motions[slot].y}; }
    float density(BlockIndex slot) const {
        return states[slot].mass / (4 * shapes[slot].half_width * shapes[slot].half_height);
    }

    BlockIndex add(const NewBlock& block);
    void remove(BlockIndex slot);
    /// It does nothing to a block that is awake.
    void wake(BlockIndex slot);
    void put_to_sleep(BlockIndex slot);

    void serialize(Archive& archive);

private:
    void give_mass(BlockIndex slot);

    std::vector<BlockIndex> vacant_;
    std::size_t awake_count_ = 0;
};

/// For an angle within half a turn of 0. Taylor series for half of the angle, and then the double angle.
inline void set_rotation(Place& place, float angle) {
    const float x = angle / 2;
    const float xx = x * x;
    const float sin =
        x * (1 + xx * (-1.0F / 6 + xx * (1.0F / 120 + xx * (-1.0F / 5040 + xx * (1.0F / 362880)))));
    const float cos = 1 + xx * (-0.5F + xx * (1.0F / 24 + xx * (-1.0F / 720 + xx * (1.0F / 40320))));
    place.sin = 2 * sin * cos;
    place.cos = cos * cos - sin * sin;
}

/// Resizes with an eighth to spare. A vector's own doubling would cost a large pile megabytes.
template <typename Item>
void resize_tightly(std::vector<Item>& items, std::size_t size) {
    if (size > items.capacity()) items.reserve(size + size / 8 + 8);
    items.resize(size);
}

}  // namespace rubble::pile
