#include "common/world/mask.h"

#include <bit>

#include "common/core/polygon.h"

namespace rubble {

Mask::Mask(Rect area) : area_(area) {
    if (area.empty()) return;
    const Rect all = chunks_under(area);
    chunk_columns_ = all.width;
    chunks_.resize(static_cast<std::size_t>(all.width) * all.height);
}

/// Calls visit(chunk column, row, the bits within `rect`) until it returns true, and says whether it did.
template <typename Visit>
bool Mask::for_each_word(Rect rect, Visit visit) const {
    const Rect local = intersection(rect, area_).moved({-area_.x, -area_.y});
    if (local.empty()) return false;
    for (int column = local.x / chunk_side_px; column * chunk_side_px < local.right(); ++column) {
        const int left = column * chunk_side_px;
        const std::uint64_t bits = bits_between(local.x - left, local.right() - left);
        // From the bottom up, because that is where a box usually meets the ground.
        for (int row = local.bottom() - 1; row >= local.y; --row) {
            if (visit(column, row, bits)) return true;
        }
    }
    return false;
}

std::uint64_t Mask::row_bits(Pixel first) const {
    const int row = first.y - area_.y;
    if (row < 0 || row >= area_.height) return 0;
    const int column = floor_div(first.x - area_.x, chunk_side_px);
    const int shift = first.x - area_.x - column * chunk_side_px;
    const auto word_or_none = [&](int c) { return c >= 0 && c < chunk_columns_ ? word(c, row) : 0; };
    if (shift == 0) return word_or_none(column);
    return (word_or_none(column) >> shift) | (word_or_none(column + 1) << (chunk_side_px - shift));
}

std::uint64_t Mask::grown_row_bits(Pixel first) const {
    return row_bits(first) | row_bits(first + Pixel{1, 0}) | row_bits(first - Pixel{1, 0}) |
           row_bits(first + Pixel{0, 1}) | row_bits(first - Pixel{0, 1});
}

bool Mask::any(Rect rect) const {
    // Most of a character's move is spent here, so this takes a chunk's rows together, with no test between
    // them.
    const Rect local = intersection(rect, area_).moved({-area_.x, -area_.y});
    if (local.empty()) return false;
    for (int bottom = local.bottom(); bottom > local.y;) {
        const int top = std::max(local.y, (bottom - 1) & -chunk_side_px);
        for (int left = local.x & -chunk_side_px; left < local.right(); left += chunk_side_px) {
            const std::uint64_t* rows = &word(left / chunk_side_px, top);
            std::uint64_t set = 0;
            for (int row = 0; row < bottom - top; ++row) set |= rows[row];
            if ((set & bits_between(local.x - left, local.right() - left)) != 0) return true;
        }
        bottom = top;
    }
    return false;
}

bool Mask::overlaps(const Mask& other, Pixel offset) const {
    return for_each_word(other.area_.moved(offset), [&](int column, int row, std::uint64_t /*bits*/) {
        return (word(column, row) & other.row_bits(first_of_word(column, row) - offset)) != 0;
    });
}

Rect Mask::bounds() const {
    Rect all;
    for_each_word(area_, [&](int column, int row, std::uint64_t /*bits*/) {
        const std::uint64_t set = word(column, row);
        if (set == 0) return false;
        const int gap = std::countr_zero(set);
        const Rect span{gap, 0, chunk_side_px - gap - std::countl_zero(set), 1};
        all = enclosing(all, span.moved(first_of_word(column, row)));
        return false;
    });
    return all;
}

Mask Mask::cropped(Rect rect) const {
    Mask part(rect.empty() ? Rect{} : rect);
    part.stamp(*this);
    return part;
}

std::int64_t Mask::count() const {
    std::int64_t pixels = 0;
    for (const Chunk& chunk : chunks_) {
        for (const std::uint64_t row : chunk) pixels += std::popcount(row);
    }
    return pixels;
}

void Mask::fill(Rect rect, bool value) {
    for_each_word(rect, [&](int column, int row, std::uint64_t bits) {
        word(column, row) = value ? word(column, row) | bits : word(column, row) & ~bits;
        return false;
    });
}

void Mask::add_row_bits(Pixel first, std::uint64_t bits) {
    for_each_word({first.x, first.y, chunk_side_px, 1}, [&](int column, int row, std::uint64_t inside) {
        const int shift = first.x - first_of_word(column, row).x;
        word(column, row) |= (shift >= 0 ? bits << shift : bits >> -shift) & inside;
        return false;
    });
}

void Mask::fill_polygon(const Polygon& polygon) {
    const Rect rows = intersection(bounds_of(polygon), area_);
    std::vector<int> crossings;
    for (int y = rows.y; y < rows.bottom(); ++y) {
        const double centre = y + 0.5;
        crossings.clear();
        for (std::size_t i = 0; i < polygon.size(); ++i) {
            const Vec2 a = polygon[i];
            const Vec2 b = polygon[(i + 1) % polygon.size()];
            if ((a.y > centre) == (b.y > centre)) continue;
            const double x = a.x + (centre - a.y) / (double{b.y} - a.y) * (double{b.x} - a.x);
            crossings.push_back(-floor_to_int(0.5 - x));
        }
        std::sort(crossings.begin(), crossings.end());
        for (std::size_t i = 1; i < crossings.size(); i += 2) {
            fill({crossings[i - 1], y, crossings[i] - crossings[i - 1], 1}, true);
        }
    }
}

void Mask::stamp(const Mask& other, Pixel offset, Rect clip) {
    for_each_word(intersection(clip, other.area_.moved(offset)),
                  [&](int column, int row, std::uint64_t bits) {
                      word(column, row) |= other.row_bits(first_of_word(column, row) - offset) & bits;
                      return false;
                  });
}

void Mask::erase(const Mask& other) {
    for_each_word(other.area_, [&](int column, int row, std::uint64_t /*bits*/) {
        word(column, row) &= ~other.row_bits(first_of_word(column, row));
        return false;
    });
}

void Mask::keep(const Mask& other) {
    for_each_word(area_, [&](int column, int row, std::uint64_t /*bits*/) {
        word(column, row) &= other.row_bits(first_of_word(column, row));
        return false;
    });
}

Rect Mask::chunk_rect(std::size_t index) const {
    const int column = static_cast<int>(index) % chunk_columns_;
    const int row = static_cast<int>(index) / chunk_columns_;
    return {area_.x + column * chunk_side_px, area_.y + row * chunk_side_px, chunk_side_px, chunk_side_px};
}

Rect Mask::chunks_under(Rect rect) const {
    const Rect local = intersection(rect, area_).moved({-area_.x, -area_.y});
    if (local.empty()) return {};
    const int column = local.x / chunk_side_px;
    const int row = local.y / chunk_side_px;
    return {column, row, (local.right() - 1) / chunk_side_px - column + 1,
            (local.bottom() - 1) / chunk_side_px - row + 1};
}

void Mask::set_chunk(std::size_t index, const Chunk& bits) {
    chunks_[index] = {};
    for_each_word(chunk_rect(index), [&](int column, int row, std::uint64_t inside) {
        word(column, row) = bits[row % chunk_side_px] & inside;
        return false;
    });
}

}  // namespace rubble
