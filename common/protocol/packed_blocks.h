#pragma once

#include "common/protocol/block_coder.h"
#include "common/protocol/packed_rows.h"
#include "common/world/blocks.h"

// The packed encoding of a burst: which parts it has, its header, and then each block by block_coder.h.
namespace rubble {

struct BurstContext {
    GroupKey key;
    Tick tick = 0;
    Baselines baselines;
    /// From block_gravities().
    std::span<const std::int64_t> gravities;
};

inline Members parts_of(const BurstView& burst, GroupKey key) {
    Members members = 0;
    for (const BlockView block : burst.blocks) members |= Members{1} << (block.part - first_member(key));
    return members;
}

/// Returns the burst without its blocks. Its layer, tile and birth are sent only if it has no baseline.
template <typename Coder>
BurstView code_burst_header(Coder& coder, const BurstContext& context, const BurstView& burst) {
    if (!context.baselines.empty()) {
        const BurstView& known = context.baselines[0].bodies->bursts[0];
        return {known.id, known.layer, known.tile_kind, known.born};
    }
    const auto code_number = [&](std::uint32_t number) {
        std::array<Probability, 3> probabilities{even_probability, 4032, 1365};
        return static_cast<std::uint32_t>(
            code_signed(coder, probabilities, static_cast<std::int32_t>(number)));
    };
    BurstView header{.id = context.key.index};
    header.layer = static_cast<std::uint16_t>(code_number(burst.layer));
    header.tile_kind = code_number(burst.tile_kind);
    header.born = context.tick - code_number(context.tick - burst.born);
    return header;
}

/// Returns the bodies that were written or read.
template <typename Coder>
View code_blocks(Coder& coder, BlockProbabilities& probabilities, const BurstContext& context,
                 const View& bodies) {
    const auto& [key, tick, baselines, gravities] = context;
    const auto steps_of = [](BlockView block) { return BlockSteps{block.y, block.x, block.angle}; };
    const BurstView none;
    const BurstView& now = bodies.bursts.empty() ? none : bodies.bursts[0];
    std::array<Members, max_baselines> parts_before{};
    for (std::size_t n = 0; n < baselines.size(); ++n)
        parts_before[n] = parts_of(baselines[n].bodies->bursts[0], key);
    const Members parts = code_members(coder, group_span(key.kind), parts_before[0], parts_of(now, key));
    if (parts == 0) return {};

    View result;
    BurstView& burst = result.bursts.emplace_back(code_burst_header(coder, context, now));
    burst.blocks.reserve(std::popcount(parts));
    const std::int64_t gravity = gravities.empty() ? 0 : debris_of(gravities, burst.tile_kind);
    BlockCoder<Coder> block_coder(coder, probabilities, tick, baselines, burst.born, gravity);
    for (Members left = parts; left != 0; left &= left - 1) {
        const auto part = static_cast<std::uint32_t>(std::countr_zero(left));
        const std::size_t index = burst.blocks.size();
        BlockPast past;
        for (; past.count < baselines.size(); ++past.count) {
            const Members before = parts_before[past.count];
            const std::optional<std::size_t> place = before == parts ? index : place_among(before, part);
            if (!place) break;
            past.places[past.count] = steps_of(baselines[past.count].bodies->bursts[0].blocks[*place]);
        }
        const BlockSteps steps =
            block_coder.code(past, Coder::knows_values ? steps_of(now.blocks[index]) : BlockSteps());
        burst.blocks.push_back({steps[x_axis], steps[y_axis], static_cast<std::uint16_t>(steps[angle_axis]),
                                static_cast<std::uint8_t>(first_member(key) + part)});
    }
    return result;
}

}  // namespace rubble
