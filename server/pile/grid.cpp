#include "server/pile/grid.h"

#include <bit>
#include <numeric>

#include "server/pile/tuning.h"

namespace rubble::pile {
namespace {

constexpr float most_reach_steps = (1 << (31 - entry_bits)) - 2;

float reach_of(std::int32_t rank) {
    return static_cast<float>(rank >> entry_bits) * (1 / reach_steps_per_px);
}

/// The kin that most fresh blocks have, by a vote among a sample; or one that no block has.
std::int32_t commonest_burst(std::span<const std::int32_t> kins) {
    std::int32_t commonest = -2;
    int lead = 0;
    for (std::size_t entry = 0; entry < kins.size(); entry += 1 + kins.size() / 64) {
        if (kins[entry] < 0 || kins[entry] == Block::sleepers_kin) continue;
        if (lead == 0) commonest = kins[entry];
        lead += kins[entry] == commonest ? 1 : -1;
    }
    return commonest;
}

Vec2 half_move(const Blocks& blocks, BlockIndex slot) {
    return blocks.velocity(slot) * (step_seconds / 2);
}

}  // namespace

void Grid::fill(const Blocks& blocks) {
    sort(blocks);
    const std::size_t count = blocks.count();
    for (auto* array : {&x_, &y_, &move_x_, &move_y_, &radius_}) resize_tightly(*array, count + batch_size);
    for (auto* array : {&rank_, &kin_}) resize_tightly(*array, count + batch_size);
    Vec2 total;
    float largest_sleeper = 0;
    Bounds extent = Bounds::none();
    for (std::size_t entry = 0; entry < count; ++entry) {
        const BlockIndex slot = slots_[entry];
        const Block& block = blocks.states[slot];
        const Vec2 move = half_move(blocks, slot);
        const Vec2 place = blocks.centre(slot) + move;
        const float radius = block.radius + contact_margin_px / 2;
        largest_sleeper = std::max(largest_sleeper, radius * static_cast<float>(block.is_asleep()));
        total = total + move;
        extent.take_in(place);
        x_[entry] = place.x;
        y_[entry] = place.y;
        move_x_[entry] = move.x;
        move_y_[entry] = move.y;
        radius_[entry] = radius;
    }
    extent_ = extent;
    largest_sleeper_px_ = largest_sleeper;
    drift_ = total * (1 / static_cast<float>(count + 1));
    rank();
}

void Grid::sort(const Blocks& blocks) {
    cell_mask_ = std::bit_ceil(static_cast<std::uint32_t>(blocks.count() * 3 / 2 + 64)) - 1;
    // Counting two places on, and filling one place on, leaves each cell's start in its own place.
    starts_.assign(cell_mask_ + 3, 0);
    resize_tightly(cells_, blocks.end());
    const BlockIndex end = blocks.end();
    const std::uint32_t mask = cell_mask_;
    std::uint32_t* const cells = cells_.data();
    std::uint32_t* const starts = starts_.data();
    const BlockArrays arrays = blocks.arrays();
    // The compiler makes vector code of this.
    for (std::size_t slot = 1; slot < end; ++slot) {
        const int column = cell_at(arrays.places[slot].x + arrays.motions[slot].x * (step_seconds / 2));
        const int row = cell_at(arrays.places[slot].y + arrays.motions[slot].y * (step_seconds / 2));
        cells[slot] = (static_cast<std::uint32_t>(row) * cells_a_row + column) & mask;
    }
    const bool has_no_gaps = blocks.count() + 1 == end;
    const auto for_each_block = [&](auto visit) {
        for (BlockIndex slot = 1; slot < end; ++slot) {
            if (has_no_gaps || blocks.states[slot].activity != Activity::vacant) visit(slot);
        }
    };
    for_each_block([&](BlockIndex slot) { ++starts[cells[slot] + 2]; });
    std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
    resize_tightly(slots_, blocks.count());
    BlockIndex* const slots = slots_.data();
    for_each_block([&](BlockIndex slot) { slots[starts[cells[slot] + 1]++] = slot; });
}

/// The compiler makes vector code of this.
void Grid::rank() {
    const auto count = static_cast<std::int32_t>(slots_.size());
    const Vec2 drift = drift_;
    const float* move_x = move_x_.data();
    const float* move_y = move_y_.data();
    float* radius = radius_.data();
    std::int32_t* rank = rank_.data();
    std::int32_t highest = 0;
    std::uint32_t total_steps = 0;
    for (std::int32_t entry = 0; entry < count; ++entry) {
        const Vec2 move{move_x[entry], move_y[entry]};
        radius[entry] += std::min(length(move) * margin_per_move, +widest_extra_margin_px);
        const float steps =
            std::min((radius[entry] + length(move - drift)) * reach_steps_per_px, +most_reach_steps);
        rank[entry] = (static_cast<std::int32_t>(steps) + 1) << entry_bits | entry;
        highest = std::max(highest, rank[entry]);
        total_steps += static_cast<std::uint32_t>(rank[entry] >> entry_bits);
    }
    mean_reach_steps_ = static_cast<std::int32_t>(total_steps / std::max<std::uint32_t>(count, 1));
    longest_reach_px_ = reach_of(highest) + length(drift);
}

// Sleepers have nothing to find among themselves, nor have the fresh blocks of one burst. Where those are
// many, it is cheapest that the others find them. Otherwise all search, but those of a common reach only look
// back, which is half of the area.
void Grid::update(const Blocks& blocks) {
    const std::size_t count = slots_.size();
    std::int32_t* const kin = kin_.data();
    std::int32_t* const rank = rank_.data();
    for (std::size_t entry = 0; entry < count; ++entry) kin[entry] = blocks.states[slots_[entry]].kin();
    const std::int32_t fresh = commonest_burst({kin, count});
    const auto is_idle = [&](std::size_t entry) {
        return (kin[entry] == Block::sleepers_kin) != (kin[entry] == fresh);
    };
    std::uint32_t idle = 0;
    for (std::size_t entry = 0; entry < count; ++entry) idle += is_idle(entry) ? 1 : 0;

    // A longer look back could wrap right round a small grid.
    constexpr auto longest_common_steps = static_cast<std::int32_t>(32 * reach_steps_per_px);
    const std::int32_t common_steps = std::min(mean_reach_steps_ * 5 / 4, +longest_common_steps);
    std::int32_t highest = 0;
    if (idle > count / 3) {
        for (std::size_t entry = 0; entry < count; ++entry) {
            const std::int32_t all_if_idle = is_idle(entry) ? -1 : 0;
            highest = std::max(highest, rank[entry] & all_if_idle);
            rank[entry] |= all_if_idle;
        }
    } else {
        for (std::size_t entry = 0; entry < count; ++entry) {
            const std::int32_t all_if_common = rank[entry] >> entry_bits <= common_steps ? -1 : 0;
            highest = std::max(highest, rank[entry] & all_if_common);
            rank[entry] &= ~all_if_common;
        }
    }
    common_reach_px_ = reach_of(highest);

    resize_tightly(searchers_, count);
    std::size_t listed = 0;
    for (std::uint32_t entry = 0; entry < count; ++entry) {
        searchers_[listed] = entry;
        listed += rank[entry] >= 0 ? 1 : 0;
    }
    searcher_count_ = listed;
}

GridArrays Grid::arrays() const {
    return {starts_.data(), cell_mask_,   x_.data(),   y_.data(), move_x_.data(), move_y_.data(),
            radius_.data(), rank_.data(), kin_.data(), drift_.x,  drift_.y,       common_reach_px_};
}

}  // namespace rubble::pile
