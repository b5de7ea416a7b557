#pragma once

#include <algorithm>
#include <cstdint>
#include <functional>
#include <span>
#include <vector>

#include "common/core/geometry.h"

namespace rubble {

/// The rows of a column from `top` up to, but not including, `bottom`.
struct ColumnRun {
    int top = 0;
    int bottom = 0;

    int height() const { return bottom - top; }
};

/// A mask, as the unbroken runs of set pixels in each of its columns.
class ColumnRuns {
public:
    /// Gives the 64 pixels from one rightwards, as Mask::row_bits() does.
    using RowBits = std::function<std::uint64_t(Pixel)>;

    ColumnRuns(Rect area, RowBits row_bits);

    /// To be called for wherever the pixels have changed. It costs that area, whatever the mask's.
    void refresh(Rect changed);

    /// From the top down. A column outside the area has none.
    std::span<const ColumnRun> at(int x) const {
        if (x < area_.x || x >= area_.right()) return {};
        return columns_[x - area_.x];
    }
    /// Those of them that have a pixel in some rows.
    std::span<const ColumnRun> at(int x, ColumnRun rows) const {
        const std::span<const ColumnRun> runs = at(x);
        const auto is_above = [&](ColumnRun run) { return run.bottom <= rows.top; };
        // Most columns have too few to be worth halving.
        auto first = runs.size() > 8 ? std::ranges::partition_point(runs, is_above) : runs.begin();
        while (first != runs.end() && is_above(*first)) ++first;
        auto last = first;
        while (last != runs.end() && last->top < rows.bottom) ++last;
        return {first, last};
    }

private:
    void erase(int x, ColumnRun rows);
    void insert(int x, ColumnRun run);

    Rect area_;
    RowBits row_bits_;
    std::vector<std::vector<ColumnRun>> columns_;
};

}  // namespace rubble
