#pragma once

#include <cstdint>
#include <vector>

#include "common/core/geometry.h"
#include "common/core/image.h"

namespace rubble {

/// A colour premultiplied by its alpha. In memory its bytes are red, green, blue and alpha.
using Ink = std::uint32_t;

/// Every channel times `amount` / 255, rounded. Two channels share each multiplication.
constexpr Ink scaled(Ink ink, std::uint32_t amount) {
    constexpr std::uint32_t channels = 0x00FF00FF;
    const std::uint32_t even = (ink & channels) * amount + 0x00800080;
    const std::uint32_t odd = ((ink >> 8) & channels) * amount + 0x00800080;
    return (((even + ((even >> 8) & channels)) >> 8) & channels) |
           ((odd + ((odd >> 8) & channels)) & ~channels);
}

constexpr Ink ink_of(Color color) {
    return scaled(color.red | color.green << 8 | color.blue << 16 | 0xFF000000, color.alpha);
}

constexpr void blend(Ink& below, Ink above) {
    if (above >= 0xFF000000) {
        below = above;
    } else if (above != 0) {
        below = above + scaled(below, 255 - (above >> 24));
    }
}

/// From 0xRRGGBB.
constexpr Color rgb(std::uint32_t hex, std::uint8_t alpha = 255) {
    return {static_cast<std::uint8_t>(hex >> 16), static_cast<std::uint8_t>(hex >> 8),
            static_cast<std::uint8_t>(hex), alpha};
}

/// `from` at 0, `to` at 1.
Color mixed(Color from, Color to, float amount);

/// Pixels to draw on, in reading order.
struct Surface {
    int width = 0;
    int height = 0;
    std::vector<Ink> pixels;

    Surface() = default;
    Surface(int columns, int rows)
        : width(columns), height(rows), pixels(static_cast<std::size_t>(columns) * rows) {}

    Rect rect() const { return {0, 0, width, height}; }
    Vec2 size() const { return to_vec({width, height}); }
    Ink* row(int y) { return pixels.data() + static_cast<std::size_t>(y) * width; }
    const Ink* row(int y) const { return pixels.data() + static_cast<std::size_t>(y) * width; }
};

Surface surface_of(const Image& image);
Image image_of(const Surface& surface);

void fill(Surface& target, Rect rect, Color color);
void overlay(Surface& target, const Surface& source, Pixel corner);

/// Covers `target` with `source` from the point `corner` on, enlarged by `zoom`. Pixels stay sharp: only the
/// seams between them are blended.
void enlarge(Surface& target, const Surface& source, Vec2 corner, float zoom);

}  // namespace rubble
