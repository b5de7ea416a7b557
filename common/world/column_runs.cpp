#include "common/world/column_runs.h"

#include <algorithm>
#include <array>
#include <bit>

#include "common/world/mask.h"

namespace rubble {

ColumnRuns::ColumnRuns(Rect area, RowBits row_bits)
    : area_(area), row_bits_(std::move(row_bits)), columns_(static_cast<std::size_t>(area.width)) {
    refresh(area);
}

void ColumnRuns::refresh(Rect changed) {
    const Rect rect = intersection(changed, area_);
    if (rect.empty()) return;
    for (int x = rect.x; x < rect.right(); ++x) erase(x, {rect.y, rect.bottom()});
    for (int left = rect.x; left < rect.right(); left += chunk_side_px) {
        const std::uint64_t wanted = bits_between(0, rect.right() - left);
        std::array<int, chunk_side_px> tops{};
        std::uint64_t above = 0;
        for (int y = rect.y; y <= rect.bottom(); ++y) {
            const std::uint64_t row = y < rect.bottom() ? row_bits_({left, y}) & wanted : 0;
            for (std::uint64_t starts = row & ~above; starts != 0; starts &= starts - 1)
                tops[std::countr_zero(starts)] = y;
            for (std::uint64_t ends = above & ~row; ends != 0; ends &= ends - 1)
                insert(left + std::countr_zero(ends), {tops[std::countr_zero(ends)], y});
            above = row;
        }
    }
}

void ColumnRuns::erase(int x, ColumnRun rows) {
    const std::span<const ColumnRun> met = at(x, rows);
    if (met.empty()) return;
    std::vector<ColumnRun>& runs = columns_[x - area_.x];
    const ColumnRun above{met.front().top, rows.top};
    const ColumnRun below{rows.bottom, met.back().bottom};
    auto place = runs.begin() + (met.data() - runs.data());
    place = runs.erase(place, place + std::ssize(met));
    if (below.height() > 0) place = runs.insert(place, below);
    if (above.height() > 0) runs.insert(place, above);
}

/// Joins it to the runs that it touches.
void ColumnRuns::insert(int x, ColumnRun run) {
    std::vector<ColumnRun>& runs = columns_[x - area_.x];
    auto next = std::ranges::partition_point(runs, [&](ColumnRun other) { return other.top < run.top; });
    if (next != runs.end() && next->top == run.bottom) {
        run.bottom = next->bottom;
        next = runs.erase(next);
    }
    if (next != runs.begin() && next[-1].bottom == run.top) {
        next[-1].bottom = run.bottom;
    } else {
        runs.insert(next, run);
    }
}

}  // namespace rubble
