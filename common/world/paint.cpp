#include "common/world/paint.h"

#include <algorithm>
#include <array>
#include <bit>

#include "common/core/hash.h"

namespace rubble {
namespace {

void extend(std::vector<Paint::Stroke>& strokes, int end, Color color) {
    if (!strokes.empty() && strokes.back().color == color) strokes.pop_back();
    strokes.push_back({static_cast<std::uint16_t>(end), color});
}

std::uint64_t square_checksum(Paint::Place place, const std::vector<Paint::Stroke>& strokes) {
    if (strokes.empty()) return 0;
    Hasher hasher;
    hasher.add(place.first, place.second);
    for (const Paint::Stroke stroke : strokes)
        hasher.add(stroke.end, std::bit_cast<std::uint32_t>(stroke.color));
    return hasher.value();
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

/// Merges the shape's runs with the square's strokes, so it costs their number and not the area.
template <typename Recoat>
void Paint::recoat_square(Place place, const Mask& shape, Recoat recoat) {
    const Pixel corner{place.second * chunk_side_px, place.first * chunk_side_px};
    if (!shape.any({corner.x, corner.y, chunk_side_px, chunk_side_px})) return;
    static const std::vector<Stroke> bare{{square_pixels, {0, 0, 0, 0}}};
    const auto found = squares_.find(place);
    auto old = (found != squares_.end() ? found->second : bare).begin();
    std::vector<Stroke> strokes;
    int done = 0;
    const auto advance = [&](int end, bool is_covered) {
        while (done < end) {
            if (old->end <= done) ++old;
            done = std::min<int>(end, old->end);
            extend(strokes, done, is_covered ? recoat(old->color) : old->color);
        }
    };
    for (int y = 0; y < chunk_side_px; ++y) {
        const std::uint64_t bits = shape.row_bits(corner + Pixel{0, y});
        for (int x = 0; x < chunk_side_px && bits >> x != 0;) {
            x += std::countr_zero(bits >> x);
            advance(y * chunk_side_px + x, false);
            x += std::countr_one(bits >> x);
            advance(y * chunk_side_px + x, true);
        }
    }
    advance(square_pixels, false);
    set_square(place, std::move(strokes));
}

template <typename Visit>
void Paint::for_each_run(Rect rect, Visit visit) const {
    const Rect wanted = squares_under(rect);
    for (int row = wanted.y; row < wanted.bottom(); ++row) {
        const auto end = squares_.lower_bound({row, wanted.right()});
        for (auto square = squares_.lower_bound({row, wanted.x}); square != end; ++square) {
            const Pixel corner{square->first.second * chunk_side_px, row * chunk_side_px};
            int at = 0;
            for (const Stroke stroke : square->second) {
                while (at < stroke.end) {
                    const int width = std::min(stroke.end - at, chunk_side_px - at % chunk_side_px);
                    if (stroke.color.alpha != 0)
                        visit(Rect{at % chunk_side_px, at / chunk_side_px, width, 1}.moved(corner),
                              stroke.color);
                    at += width;
                }
            }
        }
    }
}

void Paint::cover(const Mask& shape, Color color) {
    const Rect touched = squares_under(shape.area());
    for (int row = touched.y; row < touched.bottom(); ++row) {
        for (int column = touched.x; column < touched.right(); ++column)
            recoat_square({row, column}, shape, [&](Color /*old*/) { return color; });
    }
}

void Paint::scrub(const Mask& shape) {
    const Rect touched = squares_under(shape.area());
    for (int row = touched.y; row < touched.bottom(); ++row) {
        for (int column = touched.x; column < touched.right(); ++column) {
            if (!squares_.contains({row, column})) continue;
            recoat_square({row, column}, shape,
                          [](Color old) { return coat::material_of(old) != 0 ? coat::refilled : old; });
        }
    }
}

Mask Paint::pixels_where(Rect rect, const std::function<bool(Color)>& test) const {
    Mask pixels(rect);
    for_each_run(rect, [&](Rect run, Color color) {
        if (test(color)) pixels.fill(run, true);
    });
    return pixels;
}

MaterialMap Paint::materials_over(const MaterialMap& level, Rect rect) const {
    MaterialMap materials;
    for (const Mask& plane : level.planes) materials.planes.push_back(plane.cropped(rect));
    for_each_run(rect, [&](Rect run, Color color) {
        const MaterialId material = coat::material_of(color);
        if (material == 0) return;
        while (material >> materials.planes.size() != 0) materials.planes.emplace_back(rect);
        for (std::size_t bit = 0; bit < materials.planes.size(); ++bit)
            materials.planes[bit].fill(run, (material >> bit & 1) != 0);
    });
    return materials;
}

MaterialId Paint::material_over(const MaterialMap& level, Pixel pixel) const {
    const std::optional<Color> color = at(pixel);
    const MaterialId own = color ? coat::material_of(*color) : 0;
    return own != 0 ? own : level.at(pixel);
}

Paint Paint::renumbered(std::span<const MaterialId> materials) const {
    Paint paint;
    for (const auto& [place, old] : squares_) {
        std::vector<Stroke> strokes;
        for (auto [end, color] : old) {
            if (const MaterialId was = coat::material_of(color); was != 0) {
                const MaterialId now = was < materials.size() ? materials[was] : 0;
                color = coat::has_own_color(color) ? coat::of(now, color)
                        : now != 0                 ? coat::of(now)
                                                   : coat::refilled;
            }
            extend(strokes, end, color);
        }
        paint.set_square(place, std::move(strokes));
    }
    return paint;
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
