// The browser's own font costs no download, and has the letters of every language.
#include "client/render/typeface.h"

// These are in imports.js.
extern "C" {
float browser_letter_advance(char32_t letter, float size);
void browser_letter_box(char32_t letter, int size_px, rubble::Rect* out);
void browser_fill_letter(char32_t letter, int size_px, std::uint8_t* coverage, int stride);
}

namespace rubble {

float letter_advance(char32_t letter, float size) {
    return browser_letter_advance(letter, size);
}

Rect letter_box(char32_t letter, int size_px) {
    Rect box;
    browser_letter_box(letter, size_px, &box);
    return box;
}

void fill_letter(char32_t letter, int size_px, std::uint8_t* coverage, int stride) {
    browser_fill_letter(letter, size_px, coverage, stride);
}

}  // namespace rubble
