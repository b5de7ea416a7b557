#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <span>
#include <utility>
#include <vector>

#include "common/core/image.h"
#include "common/world/level_materials.h"
#include "common/world/mask.h"

namespace rubble {

/// Paint is never translucent, so a coat's alpha says what else it is.
namespace coat {

/// The material's own texture or colour.
constexpr Color of(MaterialId material) {
    return {0, 0, 0, material};
}
constexpr Color of(MaterialId material, Color color) {
    return {color.red, color.green, color.blue,
            static_cast<std::uint8_t>(material != 0 ? 128 + material : 255)};
}
/// Where generation carved: it is drawn as if there had never been ground.
inline constexpr Color hollow{0, 0, 0, 64};
/// Plain fill, where a material was dug out.
inline constexpr Color refilled{0, 0, 0, 65};

constexpr bool has_own_color(Color paint) {
    return paint.alpha > 128;
}
/// 0 if it gives none.
constexpr MaterialId material_of(Color paint) {
    return (paint.alpha & 64) == 0 ? paint.alpha & max_materials : 0;
}

}  // namespace coat

/// Colours and materials that edits have laid over the terrain's picture. They show only where there is
/// terrain.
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
    /// Takes the materials off, so that filling a hole does not bring its ore back.
    void scrub(const Mask& shape);
    /// The pixels of a rectangle whose coats pass a test.
    Mask pixels_where(Rect rect, const std::function<bool(Color)>& test) const;
    /// The materials of the ground in a rectangle: those that it gives, and elsewhere the level's.
    MaterialMap materials_over(const MaterialMap& level, Rect rect) const;
    MaterialId material_over(const MaterialMap& level, Pixel pixel) const;
    /// With each material's id replaced by the one at that place in a list, or by none.
    Paint renumbered(std::span<const MaterialId> materials) const;

    const std::map<Place, std::vector<Stroke>>& squares() const { return squares_; }
    /// The strokes' ends must rise, to square_pixels.
    void set_square(Place place, std::vector<Stroke> strokes);
    /// The columns and rows of the squares that touch a rectangle.
    static Rect squares_under(Rect rect);

private:
    template <typename Recoat>
    void recoat_square(Place place, const Mask& shape, Recoat recoat);
    /// Calls visit(row, coat) for each painted run of pixels in the squares that touch a rectangle.
    template <typename Visit>
    void for_each_run(Rect rect, Visit visit) const;

    std::map<Place, std::vector<Stroke>> squares_;
    std::uint64_t checksum_ = 0;
};

}  // namespace rubble
