#include "client/render/typeface.h"

#include <stb_truetype.h>

asm(".pushsection .rodata\n.balign 8\n.global rubble_font_file\n.hidden rubble_font_file\n"
    "rubble_font_file:\n.incbin \"" RUBBLE_FONT_FILE "\"\n.popsection");
extern "C" const unsigned char rubble_font_file[];

namespace rubble {
namespace {

const stbtt_fontinfo* builtin_face() {
    static const stbtt_fontinfo face = [] {
        stbtt_fontinfo read{};
        stbtt_InitFont(&read, rubble_font_file, 0);
        return read;
    }();
    return &face;
}

float font_scale(float size) {
    return stbtt_ScaleForMappingEmToPixels(builtin_face(), size);
}

}  // namespace

float letter_advance(char32_t letter, float size) {
    int units = 0;
    stbtt_GetCodepointHMetrics(builtin_face(), static_cast<int>(letter), &units, nullptr);
    return static_cast<float>(units) * font_scale(size);
}

Rect letter_box(char32_t letter, int size_px) {
    const float scale = font_scale(static_cast<float>(size_px));
    Pixel low;
    Pixel high;
    stbtt_GetCodepointBitmapBox(builtin_face(), static_cast<int>(letter), scale, scale, &low.x, &low.y,
                                &high.x, &high.y);
    return {low.x, low.y, high.x - low.x, high.y - low.y};
}

void fill_letter(char32_t letter, int size_px, std::uint8_t* coverage, int stride) {
    const float scale = font_scale(static_cast<float>(size_px));
    const Rect box = letter_box(letter, size_px);
    stbtt_MakeCodepointBitmap(builtin_face(), coverage, box.width, box.height, stride, scale, scale,
                              static_cast<int>(letter));
}

}  // namespace rubble
