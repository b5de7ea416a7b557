#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <utility>
#include <vector>

#include "common/core/image.h"
#include "common/world/mask.h"

namespace rubble {

/// Colours that edits have laid over the terrain's picture. They show only where there is terrain.
class Paint {
public:
    /// Pixels of one colour in a square, in reading order, from the end of the stroke before.
    struct Stroke {
        std::uint16_t end = 0;
        /// Clear where there is no paint.
        Color color;
        bool operator==(const Stroke&) const = default;
    };
    /// The row and column of a square of chunk_side_px, counted from the origin.
    using Place = std::pair<int, int>;
    static constexpr int square_pixels = chunk_side_px * chunk_side_px;

    bool operator==(const Paint&) const = default;
    bool empty() const { return squares_.empty(); }
    /// 0 while it is empty.
    std::uint64_t checksum() const { return checksum_; }
    std::optional<Color> at(Pixel pixel) const;
    /// The squares that touch a rectangle.
    Paint under(Rect rect) const;

    void cover(const Mask& shape, Color color);

    const std::map<Place, std::vector<Stroke>>& squares() const { return squares_; }
    /// The strokes' ends must rise, to square_pixels.
    void set_square(Place place, std::vector<Stroke> strokes);
    /// The columns and rows of the squares that touch a rectangle.
    static Rect squares_under(Rect rect);

private:
    std::map<Place, std::vector<Stroke>> squares_;
    std::uint64_t checksum_ = 0;
};

}  // namespace rubble
