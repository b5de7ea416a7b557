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
    for (Followed& followed : followed_) {
        if (next != bursts.end() && goes_on_from(*next, followed.burst)) {
            encode_burst(followed, *next++, motion);
        } else {
            put_number(motion, static_cast<std::int32_t>(followed.burst.blocks.size()));
            followed.burst.blocks.clear();
        }
    }
    bursts.erase(bursts.begin(), next);
    follow(bursts);
}

void DebrisMotion::decode(std::vector<BurstView>& bursts, NumberReader& motion) {
    for (Followed& followed : followed_) decode_burst(followed, motion);
    follow(bursts);
    bursts.clear();
    for (const Followed& followed : followed_) bursts.push_back(followed.burst);
}

void DebrisMotion::drop_block(Followed& followed, std::size_t index) {
    followed.burst.blocks.erase(followed.burst.blocks.begin() + static_cast<std::ptrdiff_t>(index));
    followed.strides.erase(followed.strides.begin() + static_cast<std::ptrdiff_t>(index));
}

void DebrisMotion::encode_burst(Followed& followed, const BurstView& now, Bytes& motion) {
    std::vector<BlockView>& blocks = followed.burst.blocks;
    put_number(motion, static_cast<std::int32_t>(blocks.size() - now.blocks.size()));
    for (std::size_t index = 0; blocks.size() > now.blocks.size();) {
        if (index < now.blocks.size() && blocks[index].part == now.blocks[index].part) {
            ++index;
        } else {
            put_number(motion, static_cast<std::int32_t>(index));
            drop_block(followed, index);
        }
    }
    for (std::size_t index = 0; index < blocks.size(); ++index) {
        const BlockView& to = now.blocks[index];
        const BlockView from = std::exchange(blocks[index], to);
        const Stride stride{wrapping_difference(to.x, from.x), wrapping_difference(to.y, from.y),
                            shortest_turn(to.angle - from.angle)};
        const Stride expected = std::exchange(followed.strides[index], stride);
        put_number(motion, wrapping_difference(stride.x, expected.x));
        put_number(motion, wrapping_difference(stride.y, expected.y));
        put_number(motion, shortest_turn(stride.angle - expected.angle));
    }
}

void DebrisMotion::decode_burst(Followed& followed, NumberReader& motion) {
    std::vector<BlockView>& blocks = followed.burst.blocks;
    std::size_t lost = motion.next_below(blocks.size() + 1);
    if (lost == blocks.size()) {
        blocks.clear();
        return;
    }
    for (; lost > 0; --lost) drop_block(followed, motion.next_below(blocks.size()));
    for (std::size_t index = 0; index < blocks.size(); ++index) {
        Stride& stride = followed.strides[index];
        stride = {wrapping_sum(stride.x, motion.next()), wrapping_sum(stride.y, motion.next()),
                  wrapping_sum(stride.angle, motion.next())};
        BlockView& block = blocks[index];
        block.x = wrapping_sum(block.x, stride.x);
        block.y = wrapping_sum(block.y, stride.y);
        block.angle = wrapping_sum(block.angle, stride.angle) & (block_angle_steps - 1);
    }
}

void DebrisMotion::follow(const std::vector<BurstView>& fresh) {
    std::erase_if(followed_, [](const Followed& followed) { return followed.burst.blocks.empty(); });
    for (const BurstView& burst : fresh)
        followed_.push_back({burst, std::vector<Stride>(burst.blocks.size())});
}

}  // namespace rubble
