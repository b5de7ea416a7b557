#include "common/recording/debris_motion.h"

#include <algorithm>
#include <utility>

namespace rubble {
namespace {

/// The shorter way round.
std::int32_t shortest_turn(std::int32_t steps) {
    return ((steps + block_angle_steps / 2) & (block_angle_steps - 1)) - block_angle_steps / 2;
}

bool goes_on_from(const BurstView& now, const BurstView& before) {
    return now.id == before.id && now.layer == before.layer && now.tile_kind == before.tile_kind &&
           now.born == before.born && !now.blocks.empty() &&
           std::ranges::includes(before.blocks, now.blocks, {}, &BlockView::part, &BlockView::part);
}

}  // namespace

void DebrisMotion::encode(std::vector<BurstView>& bursts, Bytes& motion) {
    auto next = bursts.begin();
    for (Tracked& tracked : tracked_) {
        if (next != bursts.end() && goes_on_from(*next, tracked.burst)) {
            encode_burst(tracked, *next++, motion);
        } else {
            put_signed_varint(motion, static_cast<std::int32_t>(tracked.burst.blocks.size()));
            tracked.burst.blocks.clear();
        }
    }
    bursts.erase(bursts.begin(), next);
    track_new(bursts);
}

void DebrisMotion::decode(std::vector<BurstView>& bursts, VarintReader& motion) {
    for (Tracked& tracked : tracked_) decode_burst(tracked, motion);
    track_new(bursts);
    bursts.clear();
    for (const Tracked& tracked : tracked_) bursts.push_back(tracked.burst);
}

void DebrisMotion::drop_block(Tracked& tracked, std::size_t index) {
    tracked.burst.blocks.erase(tracked.burst.blocks.begin() + static_cast<std::ptrdiff_t>(index));
    tracked.velocities.erase(tracked.velocities.begin() + static_cast<std::ptrdiff_t>(index));
}

void DebrisMotion::encode_burst(Tracked& tracked, const BurstView& now, Bytes& motion) {
    std::vector<BlockView>& blocks = tracked.burst.blocks;
    put_signed_varint(motion, static_cast<std::int32_t>(blocks.size() - now.blocks.size()));
    for (std::size_t index = 0; blocks.size() > now.blocks.size();) {
        if (index < now.blocks.size() && blocks[index].part == now.blocks[index].part) {
            ++index;
        } else {
            put_signed_varint(motion, static_cast<std::int32_t>(index));
            drop_block(tracked, index);
        }
    }
    for (std::size_t index = 0; index < blocks.size(); ++index) {
        const BlockView& to = now.blocks[index];
        const BlockView from = std::exchange(blocks[index], to);
        const Velocity velocity{wrapping_difference(to.x, from.x), wrapping_difference(to.y, from.y),
                                shortest_turn(to.angle - from.angle)};
        const Velocity expected = std::exchange(tracked.velocities[index], velocity);
        put_signed_varint(motion, wrapping_difference(velocity.x, expected.x));
        put_signed_varint(motion, wrapping_difference(velocity.y, expected.y));
        put_signed_varint(motion, shortest_turn(velocity.angle - expected.angle));
    }
}

void DebrisMotion::decode_burst(Tracked& tracked, VarintReader& motion) {
    std::vector<BlockView>& blocks = tracked.burst.blocks;
    std::size_t lost = read_index(motion, blocks.size() + 1);
    if (lost == blocks.size()) {
        blocks.clear();
        return;
    }
    for (; lost > 0; --lost) drop_block(tracked, read_index(motion, blocks.size()));
    for (std::size_t index = 0; index < blocks.size(); ++index) {
        Velocity& velocity = tracked.velocities[index];
        velocity = {wrapping_sum(velocity.x, motion.next_signed()),
                    wrapping_sum(velocity.y, motion.next_signed()),
                    wrapping_sum(velocity.angle, motion.next_signed())};
        BlockView& block = blocks[index];
        block.x = wrapping_sum(block.x, velocity.x);
        block.y = wrapping_sum(block.y, velocity.y);
        block.angle = wrapping_sum(block.angle, velocity.angle) & (block_angle_steps - 1);
    }
}

void DebrisMotion::track_new(const std::vector<BurstView>& fresh) {
    std::erase_if(tracked_, [](const Tracked& tracked) { return tracked.burst.blocks.empty(); });
    for (const BurstView& burst : fresh)
        tracked_.push_back({burst, std::vector<Velocity>(burst.blocks.size())});
}

}  // namespace rubble
