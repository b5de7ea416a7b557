#pragma once

#include <cstdint>

#include "common/core/geometry.h"

// The shapes of letters: from the font that is built into the program, or in a web page from the browser's.
namespace rubble {

float letter_advance(char32_t letter, float size);

/// From the pen's place on the baseline.
Rect letter_box(char32_t letter, int size_px);

/// Writes how much of each pixel of letter_box() is covered, in rows that are `stride` apart.
void fill_letter(char32_t letter, int size_px, std::uint8_t* coverage, int stride);

}  // namespace rubble
