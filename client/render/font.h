#pragma once

#include <map>
#include <string_view>

#include "client/paint/pen.h"

namespace rubble {

enum class Align : std::uint8_t { left, centre, right };

struct TextStyle {
    float size = 14;
    Color color = white;
    Align align = Align::left;
    /// Longer text is cut short with an ellipsis.
    float max_width = 1e6F;
    /// An outline, so that it reads on any ground.
    Color rim = rgb(0x141826, 200);
};

/// Text in the typeface. Any bytes may be drawn: they pass through printable().
class Font {
public:
    /// One upright line with a dark rim, so that it reads on any ground. `at` is level with its middle.
    void draw(const Pen& pen, Vec2 at, std::string_view text, const TextStyle& style);
    float width(std::string_view text, float size) const;

private:
    struct Glyph {
        /// From the pen's place on the baseline.
        Rect box;
        std::vector<std::uint8_t> body;
        std::vector<std::uint8_t> rim;
    };

    const Glyph& glyph(char32_t letter, int size_px);

    std::map<std::pair<char32_t, int>, Glyph> glyphs_;
};

}  // namespace rubble
