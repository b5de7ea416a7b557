#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "server/pile/blocks.h"
#include "server/pile/environment.h"

namespace rubble::pile {

/// Every block by its place half way through the tick, in a uniform grid that a counting sort fills.
class Grid {
public:
    void fill(const Blocks& blocks);
    /// Notes which blocks are awake and solid by now, for the searches.
    void update(const Blocks& blocks);

    /// The blocks in order of cell. A place in this is an entry.
    std::span<const BlockIndex> slots() const { return slots_; }
    GridArrays arrays() const;
    /// The entries that must search for pairs.
    std::span<const std::uint32_t> searchers() const { return {searchers_.data(), searcher_count_}; }
    /// The farthest that any block reaches from its place in the grid.
    float longest_reach_px() const { return longest_reach_px_; }
    float largest_sleeper_px() const { return largest_sleeper_px_; }

    /// Calls visit(slot) once for each block whose place is within the bounds.
    template <typename Visit>
    void for_each_in(const Bounds& bounds, Visit visit) const {
        const Pixel low =
            cell_at({std::max(bounds.low.x, extent_.low.x), std::max(bounds.low.y, extent_.low.y)});
        const Pixel high =
            cell_at({std::min(bounds.high.x, extent_.high.x), std::min(bounds.high.y, extent_.high.y)});
        if (low.x > high.x) return;
        const std::uint32_t cells = cell_mask_ + 1;
        const std::uint32_t columns = std::min<std::uint32_t>(high.x - low.x + 1, cells);
        const auto scan = [&](int row, std::uint32_t first, std::uint32_t end) {
            for (std::uint32_t entry = starts_[first]; entry < starts_[end]; ++entry) {
                const Vec2 place{x_[entry], y_[entry]};
                if (bounds.contains(place) && cell_at(place).y == row) visit(slots_[entry]);
            }
        };
        for (int row = low.y; row <= high.y; ++row) {
            const std::uint32_t first = number_of({low.x, row});
            scan(row, first, std::min(first + columns, cells));
            if (first + columns > cells) scan(row, 0, first + columns - cells);
        }
    }

private:
    void sort(const Blocks& blocks);
    void rank();

    static int cell_at(float px) {
        const float cells = px * (1 / cell_px);
        const int truncated = static_cast<int>(cells);
        return truncated - (cells < static_cast<float>(truncated) ? 1 : 0);
    }
    static Pixel cell_at(Vec2 point) { return {cell_at(point.x), cell_at(point.y)}; }
    std::uint32_t number_of(Pixel cell) const {
        return (static_cast<std::uint32_t>(cell.y) * cells_a_row + cell.x) & cell_mask_;
    }

    std::uint32_t cell_mask_ = 0;
    std::vector<std::uint32_t> starts_;
    /// By slot.
    std::vector<std::uint32_t> cells_;
    std::vector<BlockIndex> slots_;
    std::vector<float> x_, y_, move_x_, move_y_, radius_;
    std::vector<std::int32_t> rank_, kin_;
    std::vector<std::uint32_t> searchers_;
    std::size_t searcher_count_ = 0;
    /// Holds every block's place.
    Bounds extent_;
    Vec2 drift_;
    float longest_reach_px_ = 0;
    std::int32_t mean_reach_steps_ = 0;
    float common_reach_px_ = 0;
    float largest_sleeper_px_ = 0;
};

}  // namespace rubble::pile
