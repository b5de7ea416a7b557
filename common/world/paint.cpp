#include "common/world/paint.h"

#include <algorithm>
#include <array>
#include <bit>

#include "common/core/hash.h"

namespace rubble {
namespace {

using SquareColors = std::array<Color, Paint::square_pixels>;

std::uint64_t square_checksum(Paint::Place place, const std::vector<Paint::Stroke>& strokes) {
    if (strokes.empty()) return 0;
    Hasher hasher;
    hasher.add(place.first, place.second);
    for (const Paint::Stroke stroke : strokes)
        hasher.add(stroke.end, std::bit_cast<std::uint32_t>(stroke.color));
    return hasher.value();
}

SquareColors colors_of(const std::vector<Paint::Stroke>& strokes) {
    SquareColors colors{};
    std::size_t next = 0;
    for (const Paint::Stroke stroke : strokes) {
        while (next < stroke.end) colors[next++] = stroke.color;
    }
    return colors;
}

std::vector<Paint::Stroke> strokes_of(const SquareColors& colors) {
    std::vector<Paint::Stroke> strokes;
    for (std::size_t end = 1; end <= colors.size(); ++end) {
        if (end == colors.size() || colors[end] != colors[end - 1])
            strokes.push_back({static_cast<std::uint16_t>(end), colors[end - 1]});
    }
    return strokes;
}

}  // namespace

std::optional<Color> Paint::at(Pixel pixel) const {
    const Pixel square{floor_div(pixel.x, chunk_side_px), floor_div(pixel.y, chunk_side_px)};
    const auto found = squares_.find({square.y, square.x});
    if (found == squares_.end()) return std::nullopt;
    const int index =
        (pixel.y - square.y * chunk_side_px) * chunk_side_px + pixel.x - square.x * chunk_side_px;
    const Color color = std::partition_point(found->second.begin(), found->second.end(), [&](Stroke stroke) {
                            return stroke.end <= index;
                        })->color;
    return color.alpha == 0 ? std::nullopt : std::optional(color);
}

Paint Paint::under(Rect rect) const {
    Paint part;
    const Rect wanted = squares_under(rect);
    for (int row = wanted.y; row < wanted.bottom(); ++row) {
        const auto end = squares_.lower_bound({row, wanted.right()});
        for (auto square = squares_.lower_bound({row, wanted.x}); square != end; ++square)
            part.set_square(square->first, square->second);
    }
    return part;
}

void Paint::cover(const Mask& shape, Color color) {
    const Rect touched = squares_under(shape.area());
    for (int row = touched.y; row < touched.bottom(); ++row) {
        for (int column = touched.x; column < touched.right(); ++column) {
            const Pixel corner{column * chunk_side_px, row * chunk_side_px};
            if (!shape.any({corner.x, corner.y, chunk_side_px, chunk_side_px})) continue;
            SquareColors colors = colors_of(squares_[{row, column}]);
            for (int y = 0; y < chunk_side_px; ++y) {
                for (std::uint64_t bits = shape.row_bits(corner + Pixel{0, y}); bits != 0; bits &= bits - 1)
                    colors[y * chunk_side_px + std::countr_zero(bits)] = color;
            }
            set_square({row, column}, strokes_of(colors));
        }
    }
}

void Paint::set_square(Place place, std::vector<Stroke> strokes) {
    std::vector<Stroke>& square = squares_[place];
    checksum_ ^= square_checksum(place, square) ^ square_checksum(place, strokes);
    square = std::move(strokes);
}

Rect Paint::squares_under(Rect rect) {
    if (rect.empty()) return {};
    const Pixel first{floor_div(rect.x, chunk_side_px), floor_div(rect.y, chunk_side_px)};
    return {first.x, first.y, floor_div(rect.right() - 1, chunk_side_px) + 1 - first.x,
            floor_div(rect.bottom() - 1, chunk_side_px) + 1 - first.y};
}

}  // namespace rubble
