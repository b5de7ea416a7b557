#pragma once

#include <array>
#include <bit>
#include <cstdint>
#include <span>
#include <vector>

#include "common/core/geometry.h"

namespace rubble {

inline constexpr int chunk_side_px = 64;

/// One word a row, top to bottom. Bit 0 is the leftmost pixel.
using Chunk = std::array<std::uint64_t, chunk_side_px>;

/// The bits of a row of 64 pixels that lie from `from` up to, but not including, `to`.
constexpr std::uint64_t bits_between(int from, int to) {
    const auto from_on = [](int first) {
        return first >= chunk_side_px ? 0 : ~std::uint64_t{0} << std::max(first, 0);
    };
    return from_on(from) & ~from_on(to);
}

/// One bit a pixel over a rectangle, kept in square chunks that start at its top left corner. Pixels outside
/// the rectangle read as clear, and writes to them are dropped.
class Mask {
public:
    Mask() = default;
    explicit Mask(Rect area);

    bool operator==(const Mask&) const = default;
    Rect area() const { return area_; }

    bool at(Pixel p) const {
        if (!area_.contains(p)) return false;
        const int x = p.x - area_.x;
        return ((word(x / chunk_side_px, p.y - area_.y) >> (x % chunk_side_px)) & 1) != 0;
    }

    /// The 64 pixels from `first` rightwards; bit 0 is `first`.
    std::uint64_t row_bits(Pixel first) const;
    /// The same, with every pixel that shares an edge with a set one.
    std::uint64_t grown_row_bits(Pixel first) const;
    bool any(Rect rect) const;
    /// Whether a pixel is set both here and in `other` moved by `offset`.
    bool overlaps(const Mask& other, Pixel offset) const;
    std::int64_t count() const;
    /// The smallest rectangle that holds every set pixel.
    Rect bounds() const;
    /// A mask over `rect`, of the pixels that are set here.
    Mask cropped(Rect rect) const;
    /// Calls visit(rectangle) for each unbroken run of set pixels in a row, in reading order.
    template <typename Visit>
    void for_each_run(Visit visit) const {
        for (int y = area_.y; y < area_.bottom(); ++y) {
            for (int x = area_.x; x < area_.right();) {
                const int gap = std::countr_zero(row_bits({x, y}));
                x += gap;
                if (gap == chunk_side_px) continue;
                const int start = x;
                for (int run = chunk_side_px; run == chunk_side_px; x += run)
                    run = std::countr_one(row_bits({x, y}));
                visit(Rect{start, y, x - start, 1});
            }
        }
    }

    void set(Pixel p, bool value) { fill({p.x, p.y, 1, 1}, value); }
    void fill(Rect rect, bool value);
    /// Sets those of the 64 pixels from `first` rightwards that are set in `bits`.
    void add_row_bits(Pixel first, std::uint64_t bits);
    /// Sets the pixels whose centres lie inside the polygon, by the even-odd rule.
    void fill_polygon(const Polygon& polygon);
    /// Sets every pixel that is set in `other` moved by `offset`, within `clip`.
    void stamp(const Mask& other, Pixel offset, Rect clip);
    void stamp(const Mask& other, Pixel offset = {}) { stamp(other, offset, area_); }
    /// Clears every pixel that is set in `other`.
    void erase(const Mask& other);
    /// Clears every pixel that is not.
    void keep(const Mask& other);

    /// Chunks are numbered in reading order.
    std::span<const Chunk> chunks() const { return chunks_; }
    int chunk_columns() const { return chunk_columns_; }
    Rect chunk_rect(std::size_t index) const;
    /// The columns and rows of the chunks that a rectangle of pixels touches.
    Rect chunks_under(Rect rect) const;
    /// Calls visit(index) for each of those chunks, in reading order.
    template <typename Visit>
    void for_each_chunk_under(Rect rect, Visit visit) const {
        const Rect under = chunks_under(rect);
        for (int row = under.y; row < under.bottom(); ++row) {
            for (int column = under.x; column < under.right(); ++column) {
                visit(static_cast<std::size_t>(row) * chunk_columns_ + column);
            }
        }
    }
    /// Bits that lie outside the area are dropped.
    void set_chunk(std::size_t index, const Chunk& bits);

private:
    const std::uint64_t& word(int chunk_column, int row) const {
        return chunks_[row / chunk_side_px * chunk_columns_ + chunk_column][row % chunk_side_px];
    }
    std::uint64_t& word(int chunk_column, int row) {
        return chunks_[row / chunk_side_px * chunk_columns_ + chunk_column][row % chunk_side_px];
    }
    Pixel first_of_word(int chunk_column, int row) const {
        return {area_.x + chunk_column * chunk_side_px, area_.y + row};
    }

    template <typename Visit>
    bool for_each_word(Rect rect, Visit visit) const;

    Rect area_;
    int chunk_columns_ = 0;
    std::vector<Chunk> chunks_;
};

}  // namespace rubble
