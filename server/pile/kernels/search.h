#pragma once

#include "server/pile/kernels/kernels.h"
#include "server/pile/kernels/lanes.h"

namespace rubble::pile {

/// The broad phase. A scan tests a run of entries against one, and only notes which of them it meets. The
/// notes become pairs later and together, so that no scan has to wait for the result of the one before.
template <typename Lanes>
class Search : LaneMath<Lanes> {
    using Math = LaneMath<Lanes>;
    using Float = typename Lanes::Float;
    using Int = typename Lanes::Int;
    using Math::all, Math::clamp, Math::load;

public:
    static std::size_t find_pairs(const GridArrays& grid, const std::uint32_t*& next,
                                  const std::uint32_t* end, std::uint32_t* finders, std::uint32_t* found) {
        Note notes[most_notes];
        Search search(grid, notes, finders, found);
        const std::uint32_t* entry = next;
        for (; entry != end && search.count_ < enough_pairs; ++entry) search.search_from(*entry);
        search.list_pairs();
        next = entry;
        return search.count_;
    }

private:
    struct Note {
        std::uint32_t finder;
        std::uint32_t first;
        /// A bit for each entry from the first on.
        unsigned met;
    };

    struct Finder {
        std::uint32_t entry;
        Float x, y, move_x, move_y, radius;
        Int rank, kin;
    };

    Search(const GridArrays& grid, Note* notes, std::uint32_t* finders, std::uint32_t* found)
        : grid_(grid), notes_(notes), finders_(finders), found_(found) {}

    static int cell_at(float px) {
        const float cells = px * (1 / cell_px);
        const int truncated = static_cast<int>(cells);
        return truncated - (cells < static_cast<float>(truncated) ? 1 : 0);
    }

    [[gnu::always_inline]] void search_from(std::uint32_t entry) {
        const float x = grid_.x[entry];
        const float y = grid_.y[entry];
        const std::int32_t rank = grid_.rank[entry];
        const bool looks_back_only = rank == 0;
        const Finder finder{entry,
                            all(x),
                            all(y),
                            all(grid_.move_x[entry]),
                            all(grid_.move_y[entry]),
                            all(grid_.radius[entry]),
                            Int{} + (looks_back_only ? 1 : rank),
                            Int{} + grid_.kin[entry]};
        const float ranked_px = static_cast<float>(rank >> entry_bits) * (1 / reach_steps_per_px);
        const float radii =
            grid_.radius[entry] + (ranked_px > grid_.common_reach_px ? ranked_px : grid_.common_reach_px);
        const float range_x = radii + __builtin_fabsf(grid_.move_x[entry] - grid_.drift_x);
        const float range_y = radii + __builtin_fabsf(grid_.move_y[entry] - grid_.drift_y);
        const int left = cell_at(x - range_x);
        const std::uint32_t cells = grid_.cell_mask + 1;
        const auto spanned = static_cast<std::uint32_t>(cell_at(x + range_x) - left + 1);
        const std::uint32_t columns = spanned < cells ? spanned : cells;

        const int last_row = cell_at(looks_back_only ? y : y + range_y);
        for (int row = cell_at(y - range_y); row <= last_row; ++row) {
            const std::uint32_t cell =
                (static_cast<std::uint32_t>(row) * cells_a_row + left) & grid_.cell_mask;
            const bool wraps = cell + columns > cells;
            const std::uint32_t first = grid_.starts[cell];
            const std::uint32_t end = grid_.starts[wraps ? cell + columns - cells : cell + columns];
            const bool stops_at_self = looks_back_only && row == last_row;
            const bool is_in_two = stops_at_self ? first > entry : wraps;
            if (is_in_two) [[unlikely]]
                scan(finder, row, first, grid_.starts[cells]);
            scan(finder, row, is_in_two ? 0 : first, stops_at_self ? entry : end);
        }
    }

    [[gnu::always_inline]] void scan(const Finder& finder, int row, std::uint32_t first, std::uint32_t end) {
        const Float top = all(static_cast<float>(row) * cell_px);
        // Even an empty run is looked at once, since a branch on that would often go wrong.
        for (std::uint32_t at = first;; at += Lanes::width) {
            const Float y = load(grid_.y + at);
            const Float dx = load(grid_.x + at) - finder.x;
            const Float dy = y - finder.y;
            const Float move_x = load(grid_.move_x + at) - finder.move_x;
            const Float move_y = load(grid_.move_y + at) - finder.move_y;
            // When they are nearest, from -1 at the start of the tick to 1 at its end.
            const Float when = clamp(
                (dx * move_x + dy * move_y) / (move_x * move_x + move_y * move_y + 1e-6F), all(-1), all(1));
            const Float near_x = dx - move_x * when;
            const Float near_y = dy - move_y * when;
            const Float reach = load(grid_.radius + at) + finder.radius;
            const Int kin = load(grid_.kin + at);
            const Int meets = near_x * near_x + near_y * near_y < reach * reach;
            const Int is_solid = (kin != finder.kin) | (kin < 0);
            // Other rows share these cells.
            const Int in_row = (y >= top) & (y < top + cell_px);
            const Int is_lower = load(grid_.rank + at) < finder.rank;
            const unsigned in_run = (1U << (end - at < Lanes::width ? end - at : Lanes::width)) - 1;
            notes_[note_count_++] = {finder.entry, at,
                                     Lanes::bits(meets & is_solid & in_row & is_lower) & in_run};
            if (note_count_ == most_notes) {
                list_pairs();
                if (count_ == limit_) return;
            }
            if (end - at <= Lanes::width) return;
        }
    }

    /// It has no branch, which would go wrong half of the time.
    [[gnu::always_inline]] void list_pairs() {
        static constexpr Int4 set_lanes[16] = {{},     {0},       {1},       {0, 1},      {2},    {0, 2},
                                               {1, 2}, {0, 1, 2}, {3},       {0, 3},      {1, 3}, {0, 1, 3},
                                               {2, 3}, {0, 2, 3}, {1, 2, 3}, {0, 1, 2, 3}};
        constexpr std::uint64_t set_counts = 0x4332'3221'3221'2110;
        for (std::size_t i = 0; i < note_count_; ++i) {
            const Note note = notes_[i];
            limit_ = note.finder == last_finder_ ? limit_ : count_ + most_neighbours;
            last_finder_ = note.finder;
            const Int finder = Int{} + static_cast<std::int32_t>(note.finder);
            __builtin_memcpy(finders_ + count_, &finder, sizeof finder);
            for (unsigned lane = 0; lane < Lanes::width; lane += 4) {
                const unsigned four = note.met >> lane & 15;
                const Int4 entries = set_lanes[four] + static_cast<std::int32_t>(note.first + lane);
                __builtin_memcpy(found_ + count_, &entries, sizeof entries);
                count_ += set_counts >> (4 * four) & 15;
            }
            count_ = count_ < limit_ ? count_ : limit_;
        }
        note_count_ = 0;
    }

    const GridArrays grid_;
    Note* notes_;
    std::uint32_t* finders_;
    std::uint32_t* found_;
    std::size_t note_count_ = 0;
    std::size_t count_ = 0;
    /// Whose pairs were listed last, and the count at which it has all that it may.
    std::uint32_t last_finder_ = UINT32_MAX;
    std::size_t limit_ = 0;
};

}  // namespace rubble::pile
