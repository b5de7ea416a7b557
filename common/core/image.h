#pragma once

#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

namespace rubble {

/// Not premultiplied by alpha.
struct Color {
    std::uint8_t red = 0;
    std::uint8_t green = 0;
    std::uint8_t blue = 0;
    std::uint8_t alpha = 0;

    bool operator==(const Color&) const = default;
};

inline constexpr Color white{255, 255, 255, 255};

/// "#RGB", "#RRGGBB" or, as Tiled has it, "#AARRGGBB". The "#" may be left out.
std::optional<Color> parse_color(std::string_view text);

/// Pixels in reading order.
struct Image {
    int width = 0;
    int height = 0;
    std::vector<Color> pixels;

    Image() = default;
    Image(int columns, int rows, Color fill = {})
        : width(columns), height(rows), pixels(static_cast<std::size_t>(columns) * rows, fill) {}

    Color& at(int x, int y) { return pixels[static_cast<std::size_t>(y) * width + x]; }
    const Color& at(int x, int y) const { return pixels[static_cast<std::size_t>(y) * width + x]; }
};

}  // namespace rubble
