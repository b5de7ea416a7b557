#pragma once

#include <compare>
#include <cstdint>
#include <map>
#include <optional>
#include <span>
#include <vector>

#include "common/world/level_materials.h"
#include "common/world/strokes.h"

// What has settled. The server never decodes a picture, so a settled pixel cannot hold a colour. It holds a
// deposit: which picture it shows, where that picture now lies, and its material. Ground that falls and
// settles again gets one new placement in place of two, so its picture is never resampled twice, and nothing
// is kept of how it got there.
namespace rubble {

struct Level;

/// Where a picture's origin lies, and how it is turned about that.
struct Placement {
    static constexpr int steps_per_px = 16;
    static constexpr int steps_per_degree = 64;
    static constexpr int half_turn = 180 * steps_per_degree;

    std::int32_t x = 0;
    std::int32_t y = 0;
    /// Within half a turn of 0.
    std::int16_t angle = 0;

    auto operator<=>(const Placement&) const = default;

    /// The one that puts a point of the picture at a place.
    static Placement of(Vec2 point, Vec2 place, double degrees);
    /// None unless the numbers are in range.
    static std::optional<Placement> checked(std::int64_t x, std::int64_t y, std::int64_t angle);
};

/// A placement's map between the picture and the ground, in integers.
class Projection {
public:
    explicit Projection(Placement placement);

    /// The pixel of the picture under the centre of one of the ground.
    Pixel source_of(Pixel pixel) const {
        constexpr std::int64_t steps = Placement::steps_per_px;
        const std::int64_t x = pixel.x * steps + steps / 2 - placement_.x;
        const std::int64_t y = pixel.y * steps + steps / 2 - placement_.y;
        constexpr int shift = fraction_bits + std::countr_zero(unsigned{steps});
        return {static_cast<int>((cos_ * x + sin_ * y) >> shift),
                static_cast<int>((cos_ * y - sin_ * x) >> shift)};
    }
    /// Holds the sources of all of a rectangle's pixels.
    Rect source_of(Rect rect) const;
    /// Holds every pixel whose source is in a rectangle.
    Rect place_of(Rect source) const;
    /// Where something lies that has that placement in the picture.
    Placement place_of(Placement inner) const;

private:
    static constexpr int fraction_bits = 28;

    Placement placement_;
    std::int64_t sin_ = 0;
    std::int64_t cos_ = 0;
};

struct Deposit {
    /// Files and the wire hold these numbers.
    enum class Source : std::uint8_t {
        none,
        level,     ///< the terrain layers
        tile,      ///< tile kind `index` with the tint of `layer`, from its cell's corner
        material,  ///< its texture or colour
        edge,      ///< the material's edge colour
        color,     ///< `index`, as 0xRRGGBB
        fill,
    };

    Source source = Source::none;
    MaterialId material = 0;
    /// A bit for each of scorch_reaches_px within which it had a crater.
    std::uint8_t scorch = 0;
    /// A crumb has one colour: that of the picture about the pixel `placement.x`, `placement.y`.
    bool is_flat = false;
    std::uint32_t index = 0;
    std::uint16_t layer = 0;
    /// All 0 unless has_picture().
    Placement placement;

    auto operator<=>(const Deposit&) const = default;

    bool has_picture() const {
        return source == Source::level || source == Source::tile || source == Source::material;
    }
    /// Whether a client can draw it.
    bool fits(const Level& level) const;
    /// For a crumb that is made of the pixel that has it.
    Deposit flattened(Pixel at) const;
};

struct DepositTraits {
    static constexpr Deposit bare{};
    static bool is_bare(const Deposit& deposit) { return deposit.source == Deposit::Source::none; }
    static void hash(Hasher& hasher, const Deposit& deposit);
};

using Deposits = StrokeMap<Deposit, DepositTraits>;

Mask pixels_of(const Deposits& deposits, Rect within);

/// A deposit for each pixel of a small area, for work on single pixels.
class DepositImage {
public:
    /// 0 is none.
    using Index = std::uint16_t;

    explicit DepositImage(Rect area);

    Rect area() const { return area_; }
    /// Adds it if it is new. There is room for 65,535.
    Index index_of(const Deposit& deposit);
    const std::vector<Deposit>& palette() const { return palette_; }

    /// For a pixel of the area. The rest of its row follows it.
    Index& at(Pixel pixel) { return indices_[offset_of(pixel)]; }
    Index at(Pixel pixel) const { return indices_[offset_of(pixel)]; }
    void fill(Rect run, Index index) { std::fill_n(&at({run.x, run.y}), run.width, index); }

    /// Sets each square that the area touches.
    void write_to(Deposits& deposits) const;

private:
    std::size_t offset_of(Pixel pixel) const {
        return static_cast<std::size_t>(pixel.y - area_.y) * area_.width + (pixel.x - area_.x);
    }

    Rect area_;
    std::vector<Index> indices_;
    std::vector<Deposit> palette_;
    std::map<Deposit, Index> places_;
};

/// As docs/protocol.md describes them, for an edit and for a world's state alike.
std::vector<std::int32_t> numbers_of(const Deposits& deposits);
/// None unless they fit the level, and each square touches `area`.
std::optional<Deposits> deposits_from(std::span<const std::int32_t> numbers, const Level& level, Rect area);

}  // namespace rubble
