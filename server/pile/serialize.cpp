// All that a pile keeps from one step to the next, for checkpoints. The grid and the contacts are made anew
// in each step. Loading checks what could index past an array, or put a block out of the grid's range.
#include <algorithm>
#include <cstddef>

#include "common/core/archive.h"
#include "server/pile/pile.h"

namespace rubble::pile {
namespace {

constexpr std::size_t most_blocks = 1 << 18;
constexpr float farthest_px = 1e6F;
constexpr float largest_px = 1e5F;
constexpr float largest_quantity = 1e15F;

template <typename... Numbers>
bool are_within(float limit, Numbers... numbers) {
    return ((std::abs(numbers) <= limit) && ...);
}

/// Its last four bytes may be no valid enums or flags, so they are read as bytes first.
bool is_plausible(const Block& block) {
    std::array<std::uint8_t, 4> tail{};
    std::memcpy(tail.data(), reinterpret_cast<const std::uint8_t*>(&block) + offsetof(Block, activity),
                tail.size());
    return tail[0] <= 2 && tail[1] <= 2 && tail[2] <= 1 && tail[3] <= 1 &&
           are_within(4, block.angle, block.calm_angle) &&
           are_within(farthest_px, block.calm_centre.x, block.calm_centre.y) &&
           are_within(largest_quantity, block.mass, block.gravity_px_per_s2, block.pull_px_per_s2) &&
           are_within(2, block.bounce, block.borne_share) && block.radius <= largest_px &&
           (block.activity == Activity::vacant ? block.radius == 0 : block.radius >= 1 && block.mass > 0.01F);
}

bool is_plausible(const Place& place, const Shape& shape, const Motion& motion) {
    return are_within(farthest_px, place.x, place.y) &&
           are_within(1.01F, place.cos, place.sin, motion.lean) &&
           are_within(largest_px, shape.half_width, shape.half_height, motion.x, motion.y) &&
           are_within(largest_quantity, motion.spin) && std::min(shape.half_width, shape.half_height) >= 1 &&
           are_within(100, shape.inverse_mass, shape.inverse_inertia) &&
           std::min(shape.inverse_mass, shape.inverse_inertia) >= 0;
}

}  // namespace

void Blocks::serialize(Archive& archive) {
    archive.array(states);
    archive.array(places);
    archive.array(shapes);
    archive.array(motions);
    archive.array(vacant_);
    std::vector<BlockIndex> passing;
    for (BlockIndex slot = 0; slot < passes_pieces.size(); ++slot) {
        if (passes_pieces[slot]) passing.push_back(slot);
    }
    archive.array(passing);
    archive.list(disturbances, SIZE_MAX, [&](Disturbance& place) {
        archive.within(farthest_px, "a disturbance", place.centre);
        archive.between(place.radius, 0, largest_px, "a disturbance");
    });
    if (!archive.is_loading()) return;

    archive.require(!states.empty() && states.size() <= most_blocks && places.size() == end() &&
                        shapes.size() == end() && motions.size() == end(),
                    "the number of blocks");
    std::vector<BlockIndex> unused;
    for (BlockIndex slot = 0; slot < end(); ++slot) {
        archive.require(is_plausible(states[slot]) && is_plausible(places[slot], shapes[slot], motions[slot]),
                        "a block");
        if (states[slot].activity == Activity::vacant) unused.push_back(slot);
        awake_count_ += states[slot].is_awake() ? 1 : 0;
    }
    std::vector<BlockIndex> listed = vacant_;
    listed.push_back(fixed_slot);
    std::ranges::sort(listed);
    archive.require(listed == unused, "a vacant block");
    passes_pieces.resize(end());
    for (const BlockIndex slot : passing) {
        archive.require(slot < end(), "a block's index");
        passes_pieces[slot] = true;
    }
}

void ImpulseCache::serialize(Archive& archive) {
    auto count = static_cast<std::uint8_t>(count_);
    archive.between(count, 0, capacity, "a block's number of contacts");
    count_ = count;
    if (count == 0) return;
    archive.raw(keys_.data(), count * sizeof keys_[0]);
    archive.raw(&impulses_[1], count * sizeof impulses_[0]);
    for (std::size_t i = 1; archive.is_loading() && i <= count; ++i) {
        const Impulses& kept = impulses_[i];
        archive.require(are_within(largest_quantity, kept.points[0], kept.points[1], kept.tangent),
                        "a block's impulse");
    }
}

void Contacts::serialize(Archive& archive) {
    archive.list(caches_, most_blocks, [&](ImpulseCache& cache) { cache.serialize(archive); });
}

void Coupling::serialize(Archive& archive) {
    archive.list(tracked_, UINT16_MAX, [&](Tracked& tracked) {
        // These are all that the next step compares a body with.
        CoupledBody& body = tracked.body;
        archive(body.id, body.bounds.low, body.bounds.high, body.centre, body.angle, body.velocity, body.spin,
                body.inverse_mass, body.inverse_inertia, body.is_asleep, tracked.calm_centre,
                tracked.calm_angle);
    });
}

void Pile::serialize(Archive& archive) {
    blocks_.serialize(archive);
    contacts_.serialize(archive);
    coupling_.serialize(archive);
    archive.list(fallers_, most_blocks, [&](Faller& faller) {
        archive.between(faller.slot, 1, blocks_.end() - 1, "a block's index");
        archive.within(largest_px, "a block's speed", faller.speed_px_per_s);
    });
}

}  // namespace rubble::pile
