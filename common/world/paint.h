#pragma once

#include <bit>
#include <cstdint>
#include <optional>
#include <span>

#include "common/core/image.h"
#include "common/world/deposits.h"
#include "common/world/level_materials.h"
#include "common/world/mask.h"
#include "common/world/strokes.h"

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

struct CoatTraits {
    static constexpr Color bare{0, 0, 0, 0};
    static bool is_bare(Color color) { return color.alpha == 0; }
    static void hash(Hasher& hasher, Color color) { hasher.add(std::bit_cast<std::uint32_t>(color)); }
};

using Coats = StrokeMap<Color, CoatTraits>;

/// What edits have laid over the terrain's picture: coats of colour and material, and over those what has
/// settled. They show only where there is terrain. A carve leaves them, so that crumbs can take their colours
/// from where they were.
struct Paint {
    Coats coats;
    Deposits deposits;

    bool operator==(const Paint&) const = default;
    bool empty() const { return coats.empty() && deposits.empty(); }
    /// 0 while it is empty.
    std::uint64_t checksum() const { return coats.checksum() ^ deposits.checksum(); }
    /// The coat there.
    std::optional<Color> at(Pixel pixel) const;
    /// The squares that touch a rectangle.
    Paint under(Rect rect) const { return {coats.under(rect), deposits.under(rect)}; }

    void cover(const Mask& shape, Color color);
    /// Takes the materials and deposits off, so that filling a hole does not bring its ore back.
    void scrub(const Mask& shape);
    /// The materials of the ground in a rectangle: those that it gives, and elsewhere the level's.
    MaterialMap materials_over(const MaterialMap& level, Rect rect) const;
    MaterialId material_over(const MaterialMap& level, Pixel pixel) const;
    /// With each material's id replaced by the one at that place in a list, or by none.
    Paint renumbered(std::span<const MaterialId> materials) const;
};

}  // namespace rubble
