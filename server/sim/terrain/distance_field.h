#pragma once

#include <array>
#include <memory>
#include <vector>

#include "common/world/mask.h"

namespace rubble {

/// The nearest surface, taken as flat.
struct Face {
    float distance_px = 0;
    /// Away from the solid; zero where there is no telling.
    Vec2 normal;
};

/// How far each pixel is from the static world, up to 15 px, in a byte. It is a cache: pages are built as
/// they are asked for, and no result depends on which ones exist.
class DistanceField {
public:
    explicit DistanceField(const Mask& blocked);

    /// No solid is nearer to the point than this. It is negative inside a solid.
    float clearance_px(Vec2 point) {
        return static_cast<float>(*sample_at(pixel_at(point))) * (1.0F / steps_per_px) - 0.95F;
    }

    Face surface_near(Vec2 point) {
        const Pixel pixel = pixel_at(point);
        const std::uint8_t* here = sample_at(pixel);
        const Vec2 slope = to_vec({here[1] - here[-1], here[page_side] - here[-page_side]});
        const Vec2 normal = slope == Vec2{} ? slope : slope * (1 / length(slope));
        const Vec2 from_centre = point - to_vec(pixel) - Vec2{0.5F, 0.5F};
        return {static_cast<float>(*here) * (1.0F / steps_per_px) - 0.5F + dot(normal, from_centre), normal};
    }

    void forget(Rect edited);

private:
    static constexpr int reach_px = 15;
    static constexpr int steps_per_px = 16;
    /// A chunk, and a rim of one pixel for slopes.
    static constexpr int page_side = chunk_side_px + 2;
    using Page = std::array<std::uint8_t, static_cast<std::size_t>(page_side) * page_side>;

    const std::uint8_t* sample_at(Pixel pixel) {
        // Beyond the area, its border serves: that is a whole chunk from any solid.
        const auto x = std::min<unsigned>(pixel.x - area_.x, area_.width - 1);
        const auto y = std::min<unsigned>(pixel.y - area_.y, area_.height - 1);
        const std::size_t index = y / chunk_side_px * columns_ + x / chunk_side_px;
        const Page* page = pages_[index] != nullptr ? pages_[index] : build(index);
        return &(*page)[(y % chunk_side_px + 1) * page_side + x % chunk_side_px + 1];
    }

    const Page* build(std::size_t index);
    void measure(Rect rect, Page& page) const;

    const Mask& blocked_;
    Rect area_;
    std::size_t columns_;
    /// Null until built; then the one open page, or the page of the same index in `owned_`.
    std::vector<const Page*> pages_;
    std::vector<std::unique_ptr<Page>> owned_;
    std::size_t owned_count_ = 0;
    Page open_page_{};
};

}  // namespace rubble
