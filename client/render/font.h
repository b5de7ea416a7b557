#pragma once

#include <map>
#include <string>
#include <string_view>
#include <tuple>

#include "client/paint/pen.h"

namespace rubble {

enum class Align : std::uint8_t { left, centre, right };

struct TextStyle {
    float size = 14;
    Color color = white;
    Align align = Align::left;
    /// Wider text is drawn smaller.
    float max_width = 1e6F;
    /// An outline, so that it reads on any ground.
    Color rim = rgb(0x141826, 200);
    float rim_width = 1;
};

/// Bold text in any script for which the system has a font. Any bytes may be drawn: they pass through
/// printable().
class Font {
public:
    /// One upright line, in the direction of its first letter. `at` is level with its middle.
    void draw(const Pen& pen, Vec2 at, std::string_view text, const TextStyle& style);
    float width(std::string_view text, float size) const;

private:
    struct Line {
        Surface picture;
        /// From the left end of the baseline.
        Pixel corner;
    };
    /// The text, the size and the rim's width in quarters of a pixel, and the two colours.
    using LineKey = std::tuple<std::string, int, int, Ink, Ink>;

    const Line& line(std::string_view text, float size_px, float rim_px, Color color, Color rim);

    /// As shares of the size.
    mutable std::map<std::string, float, std::less<>> widths_;
    std::map<LineKey, Line> lines_;
    std::map<LineKey, Line> older_lines_;
    std::size_t line_bytes_ = 0;
};

}  // namespace rubble
