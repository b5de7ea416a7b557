#include "server/pile/grid.h"

#include <bit>
#include <numeric>

#include "server/pile/tuning.h"

namespace rubble::pile {
namespace {

/// A rank is a block's reach in whole steps, and then its entry to part equals.
constexpr int entry_bits = 18;
constexpr float reach_steps_per_px = 4;
constexpr float most_reach_steps = (1 << (31 - entry_bits)) - 2;

float reach_of(std::int32_t rank) {
    return static_cast<float>(rank >> entry_bits) * (1 / reach_steps_per_px);
}

Vec2 half_move(const Blocks& blocks, BlockIndex slot) {
    return blocks.velocity(slot) * (step_seconds / 2);
}

}  // namespace

void Grid::fill(const Blocks& blocks) {
    sort(blocks);
    const std::size_t count = slots_.size();
    for (auto* array : {&x_, &y_, &move_x_, &move_y_, &radius_}) resize_tightly(*array, count + batch_size);
    for (auto* array : {&rank_, &kin_}) resize_tightly(*array, count + batch_size);
    Vec2 total;
    float largest_sleeper = 0;
    for (std::size_t entry = 0; entry < count; ++entry) {
        const BlockIndex slot = slots_[entry];
        const Vec2 move = half_move(blocks, slot);
        x_[entry] = blocks.places[slot].x + move.x;
        y_[entry] = blocks.places[slot].y + move.y;
        move_x_[entry] = move.x;
        move_y_[entry] = move.y;
        radius_[entry] = blocks.states[slot].radius + contact_margin_px / 2;
        total = total + move;
        largest_sleeper = std::max(largest_sleeper, blocks.states[slot].is_asleep() ? radius_[entry] : 0);
    }
    largest_sleeper_px_ = largest_sleeper;
    drift_ = total * (1 / static_cast<float>(count + 1));
    rank();
}

void Grid::sort(const Blocks& blocks) {
    cell_mask_ = std::bit_ceil(static_cast<std::uint32_t>(blocks.count() * 3 / 2 + 64)) - 1;
    // Counting two places on, and filling one place on, leaves each cell's start in its own place.
    starts_.assign(cell_mask_ + 3, 0);
    resize_tightly(cells_, blocks.end());
    for (BlockIndex slot = 1; slot < blocks.end(); ++slot)
        cells_[slot] = number_of(cell_at(blocks.centre(slot) + half_move(blocks, slot)));
    const auto for_each_block = [&](auto visit) {
        for (BlockIndex slot = 1; slot < blocks.end(); ++slot) {
            if (blocks.states[slot].activity != Activity::vacant) visit(slot);
        }
    };
    for_each_block([&](BlockIndex slot) { ++starts_[cells_[slot] + 2]; });
    std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
    resize_tightly(slots_, blocks.count());
    for_each_block([&](BlockIndex slot) { slots_[starts_[cells_[slot] + 1]++] = slot; });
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
    for (std::int32_t entry = 0; entry < count; ++entry) {
        const Vec2 move{move_x[entry], move_y[entry]};
        radius[entry] += std::min(length(move) * margin_per_move, +widest_extra_margin_px);
        const float steps =
            std::min((radius[entry] + length(move - drift)) * reach_steps_per_px, +most_reach_steps);
        rank[entry] = (static_cast<std::int32_t>(steps) + 1) << entry_bits | entry;
        highest = std::max(highest, rank[entry]);
    }
    longest_reach_px_ = reach_of(highest) + length(drift);
}

void Grid::update(const Blocks& blocks) {
    const std::size_t count = slots_.size();
    // Fresh blocks of one burst have nothing to find among themselves. Where they are most of all, as in a
    // storm, it is cheaper that the others find them.
    std::int32_t commonest = -1;
    std::size_t lead = 0;
    for (std::size_t entry = 0; entry < count; ++entry) {
        kin_[entry] = blocks.states[slots_[entry]].kin();
        commonest = lead == 0 ? kin_[entry] : commonest;
        lead += kin_[entry] == commonest ? 1 : -1;
    }
    const bool leaves_them_out = commonest >= 0 && lead > count / 8;
    std::int32_t highest = 0;
    for (std::size_t entry = 0; entry < count; ++entry) {
        const bool is_left_out =
            blocks.states[slots_[entry]].is_asleep() || (leaves_them_out && kin_[entry] == commonest);
        highest = std::max(highest, is_left_out ? rank_[entry] : 0);
        rank_[entry] = is_left_out ? -1 : rank_[entry];
    }
    longest_idle_reach_px_ = reach_of(highest);
}

GridArrays Grid::arrays() const {
    return {starts_.data(), cell_mask_,     x_.data(),    y_.data(),  move_x_.data(),
            move_y_.data(), radius_.data(), rank_.data(), kin_.data()};
}

float Grid::search_range_px(std::uint32_t entry) const {
    const float reach = reach_of(rank_[entry]);
    return reach + std::max(reach, longest_idle_reach_px_);
}

}  // namespace rubble::pile
