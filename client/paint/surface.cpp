#include "client/paint/surface.h"

#include <array>

namespace rubble {
namespace {

/// A pixel of the source, and the next one's share in 256ths.
struct Tap {
    int first = 0;
    std::uint32_t share = 0;
};

Tap tap_for(int target, float corner, float zoom, int source_size) {
    const float centre = corner + (static_cast<float>(target) + 0.5F) / zoom - 0.5F;
    const int first = std::clamp(floor_to_int(centre), 0, source_size - 2);
    const float share = (centre - static_cast<float>(first) - 0.5F) * std::max(zoom, 1.0F) + 0.5F;
    return {first, static_cast<std::uint32_t>(std::clamp(round_to_int(share * 256), 0, 256))};
}

Ink between(Ink from, Ink to, std::uint32_t share) {
    constexpr std::uint32_t channels = 0x00FF00FF;
    const std::uint32_t even = (from & channels) * (256 - share) + (to & channels) * share;
    const std::uint32_t odd = ((from >> 8) & channels) * (256 - share) + ((to >> 8) & channels) * share;
    return ((even >> 8) & channels) | (odd & ~channels);
}

}  // namespace

Color mixed(Color from, Color to, float amount) {
    const float share = std::clamp(amount, 0.0F, 1.0F);
    const auto channel = [&](int a, int b) {
        return static_cast<std::uint8_t>(a + round_to_int(static_cast<float>(b - a) * share));
    };
    return {channel(from.red, to.red), channel(from.green, to.green), channel(from.blue, to.blue),
            channel(from.alpha, to.alpha)};
}

Surface surface_of(const Image& image) {
    Surface surface(image.width, image.height);
    std::ranges::transform(image.pixels, surface.pixels.begin(), ink_of);
    return surface;
}

Image image_of(const Surface& surface) {
    Image image(surface.width, surface.height);
    std::ranges::transform(surface.pixels, image.pixels.begin(), [](Ink ink) {
        const std::uint32_t alpha = ink >> 24;
        const auto channel = [&](int shift) {
            const std::uint32_t value = (ink >> shift) & 255;
            return static_cast<std::uint8_t>(alpha % 255 == 0 ? value : (value * 255 + alpha / 2) / alpha);
        };
        return Color{channel(0), channel(8), channel(16), static_cast<std::uint8_t>(alpha)};
    });
    return image;
}

void fill(Surface& target, Rect rect, Color color) {
    const Rect area = intersection(rect, target.rect());
    if (area.empty()) return;
    const Ink ink = ink_of(color);
    for (int y = area.y; y < area.bottom(); ++y) {
        Ink* const row = target.row(y) + area.x;
        if (color.alpha == 255) {
            std::fill_n(row, area.width, ink);
        } else {
            for (int x = 0; x < area.width; ++x) row[x] = ink + scaled(row[x], 255 - color.alpha);
        }
    }
}

void overlay(Surface& target, const Surface& source, Pixel corner) {
    const Rect area = intersection(source.rect().moved(corner), target.rect());
    if (area.empty()) return;
    for (int y = area.y; y < area.bottom(); ++y) {
        Ink* const below = target.row(y) + area.x;
        const Ink* const above = source.row(y - corner.y) + (area.x - corner.x);
        for (int x = 0; x < area.width; ++x) blend(below[x], above[x]);
    }
}

void enlarge(Surface& target, const Surface& source, Vec2 corner, float zoom) {
    const int width = target.width;
    std::vector<Tap> columns(width);
    for (int x = 0; x < width; ++x) columns[x] = tap_for(x, corner.x, zoom, source.width);

    // Each row of the source is widened once, and kept while rows of the target still need it.
    Surface widened(width, 2);
    std::array<int, 2> held{-1, -1};
    const auto widened_row = [&](int y) {
        Ink* const row = widened.row(y % 2);
        if (held[y % 2] == y) return row;
        held[y % 2] = y;
        const Ink* const from = source.row(y);
        for (int x = 0; x < width; ++x) {
            const Tap tap = columns[x];
            row[x] = tap.share % 256 == 0 ? from[tap.first + tap.share / 256]
                                          : between(from[tap.first], from[tap.first + 1], tap.share);
        }
        return row;
    };
    for (int y = 0; y < target.height; ++y) {
        const Tap tap = tap_for(y, corner.y, zoom, source.height);
        Ink* const row = target.row(y);
        if (tap.share % 256 == 0) {
            std::copy_n(widened_row(tap.first + static_cast<int>(tap.share / 256)), width, row);
            continue;
        }
        const Ink* const upper = widened_row(tap.first);
        const Ink* const lower = widened_row(tap.first + 1);
        for (int x = 0; x < width; ++x) row[x] = between(upper[x], lower[x], tap.share);
    }
}

}  // namespace rubble
