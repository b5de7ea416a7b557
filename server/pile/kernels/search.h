#pragma once

#include "server/pile/kernels/kernels.h"
#include "server/pile/kernels/lanes.h"

namespace rubble::pile {

/// The broad phase.
template <typename Lanes>
class Search : LaneMath<Lanes> {
    using Math = LaneMath<Lanes>;
    using Float = typename Lanes::Float;
    using Int = typename Lanes::Int;
    using Math::all, Math::clamp, Math::load;

public:
    static std::size_t find_neighbours(const GridArrays& grid, std::uint32_t entry, float range_px,
                                       std::uint32_t* found) {
        const int left = cell_at(grid.x[entry] - range_px);
        const auto columns = static_cast<std::uint32_t>(cell_at(grid.x[entry] + range_px) - left + 1);
        const std::uint32_t cells = grid.cell_mask + 1;
        const int bottom = cell_at(grid.y[entry] + range_px);
        Search search(grid, entry, found);
        for (int row = cell_at(grid.y[entry] - range_px); row <= bottom; ++row) {
            const std::uint32_t first =
                (static_cast<std::uint32_t>(row) * cells_a_row + left) & grid.cell_mask;
            const std::uint32_t end = first + (columns < cells ? columns : cells);
            search.scan(row, grid.starts[first], grid.starts[end < cells ? end : cells]);
            if (end > cells) search.scan(row, 0, grid.starts[end - cells]);
        }
        return search.count_ < most_neighbours ? search.count_ : most_neighbours;
    }

private:
    Search(const GridArrays& grid, std::uint32_t entry, std::uint32_t* found)
        : x_(all(grid.x[entry])),
          y_(all(grid.y[entry])),
          move_x_(all(grid.move_x[entry])),
          move_y_(all(grid.move_y[entry])),
          radius_(all(grid.radius[entry])),
          rank_(Int{} + grid.rank[entry]),
          kin_(Int{} + grid.kin[entry]),
          grid_(grid),
          found_(found) {}

    static int cell_at(float px) {
        const float cells = px * (1 / cell_px);
        const int truncated = static_cast<int>(cells);
        return truncated - (cells < static_cast<float>(truncated) ? 1 : 0);
    }

    [[gnu::always_inline]] void scan(int row, std::uint32_t first, std::uint32_t end) {
        const Float top = all(static_cast<float>(row) * cell_px);
        // Even an empty run is looked at once, since a branch on that would often go wrong.
        for (std::uint32_t at = first; count_ < most_neighbours; at += Lanes::width) {
            const Float y = load(grid_.y + at);
            const Float dx = load(grid_.x + at) - x_;
            const Float dy = y - y_;
            const Float move_x = load(grid_.move_x + at) - move_x_;
            const Float move_y = load(grid_.move_y + at) - move_y_;
            // When they are nearest, from -1 at the start of the tick to 1 at its end.
            const Float when = clamp(
                (dx * move_x + dy * move_y) / (move_x * move_x + move_y * move_y + 1e-6F), all(-1), all(1));
            const Float near_x = dx - move_x * when;
            const Float near_y = dy - move_y * when;
            const Float reach = load(grid_.radius + at) + radius_;
            const Int kin = load(grid_.kin + at);
            const Int meets = near_x * near_x + near_y * near_y < reach * reach;
            const Int is_solid = (kin != kin_) | (kin < 0);
            // Other rows share these cells.
            const Int in_row = (y >= top) & (y < top + cell_px);
            const Int is_lower = load(grid_.rank + at) < rank_;
            const unsigned in_run = end - at < Lanes::width ? (1U << (end - at)) - 1 : ~0U;
            append(Lanes::bits(meets & is_solid & in_row & is_lower) & in_run, at);
            if (end - at <= Lanes::width) break;
        }
    }

    /// It has no branch, which would go wrong half of the time.
    [[gnu::always_inline]] void append(unsigned bits, std::uint32_t first) {
        static constexpr Int4 set_lanes[16] = {{},     {0},       {1},       {0, 1},      {2},    {0, 2},
                                               {1, 2}, {0, 1, 2}, {3},       {0, 3},      {1, 3}, {0, 1, 3},
                                               {2, 3}, {0, 2, 3}, {1, 2, 3}, {0, 1, 2, 3}};
        constexpr std::uint64_t set_counts = 0x4332'3221'3221'2110;
        for (unsigned lane = 0; lane < Lanes::width; lane += 4) {
            const unsigned four = bits >> lane & 15;
            const Int4 entries = set_lanes[four] + static_cast<std::int32_t>(first + lane);
            __builtin_memcpy(found_ + count_, &entries, sizeof entries);
            count_ += set_counts >> (4 * four) & 15;
        }
    }

    Float x_, y_, move_x_, move_y_, radius_;
    Int rank_, kin_;
    GridArrays grid_;
    std::uint32_t* found_;
    std::size_t count_ = 0;
};

}  // namespace rubble::pile
