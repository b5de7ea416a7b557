#include "client/render/font.h"

#include <string>

#include "client/render/typeface.h"
#include "common/core/text.h"

namespace rubble {
namespace {

constexpr std::size_t max_cached_glyphs = 4096;
constexpr float capital_height = 0.73F;

void stamp_coverage(Surface& target, Rect box, const std::vector<std::uint8_t>& coverage, Ink ink) {
    const Rect area = intersection(box, target.rect());
    for (int y = area.y; y < area.bottom(); ++y) {
        for (int x = area.x; x < area.right(); ++x) {
            const std::uint8_t share = coverage[(y - box.y) * box.width + (x - box.x)];
            if (share != 0) blend(target.row(y)[x], scaled(ink, share));
        }
    }
}

}  // namespace

float Font::width(std::string_view text, float size) const {
    float total = 0;
    for (const char32_t letter : printable_letters(text)) total += letter_advance(letter, size);
    return total;
}

const Font::Glyph& Font::glyph(char32_t letter, int size_px) {
    if (glyphs_.size() >= max_cached_glyphs) glyphs_.clear();
    const auto [entry, is_new] = glyphs_.try_emplace({letter, size_px});
    Glyph& made = entry->second;
    if (!is_new) return made;

    made.box = letter_box(letter, size_px).grown(1);
    const int stride = made.box.width;
    made.body.resize(static_cast<std::size_t>(stride) * made.box.height);
    made.rim = made.body;
    fill_letter(letter, size_px, &made.body[stride + 1], stride);
    for (int i = stride + 1; i + stride + 1 < static_cast<int>(made.body.size()); ++i) {
        for (const int step : {-stride, -1, 1, stride - 1, stride, stride + 1}) {
            made.rim[i + step] = std::max(made.rim[i + step], made.body[i]);
        }
    }
    return made;
}

void Font::draw(const Pen& pen, Vec2 at, std::string_view text, const TextStyle& style) {
    const int size_px = std::max(1, round_to_int(style.size * pen.scale()));
    const auto size = static_cast<float>(size_px);
    std::u32string letters = printable_letters(text);
    float width_px = 0;
    for (std::size_t i = 0; i < letters.size(); ++i) {
        if (width_px + size > style.max_width * pen.scale() && i + 1 < letters.size()) {
            letters.replace(i, letters.size(), U"…");
        }
        width_px += letter_advance(letters[i], size);
    }
    const float lead_px = style.align == Align::left     ? 0
                          : style.align == Align::centre ? width_px / 2
                                                         : width_px;
    const Vec2 start = pen.to_surface(at) + Vec2{-lead_px, size * capital_height / 2};
    const Ink rim = scaled(ink_of(style.rim), style.color.alpha);
    for (const bool is_rim : {true, false}) {
        Vec2 place = to_vec(rounded(start));
        for (const char32_t letter : letters) {
            const Glyph& shape = glyph(letter, size_px);
            stamp_coverage(pen.target(), shape.box.moved(rounded(place)), is_rim ? shape.rim : shape.body,
                           is_rim ? rim : ink_of(style.color));
            place.x += letter_advance(letter, size);
        }
    }
}

}  // namespace rubble
