#pragma once

#include "common/core/bytes.h"
#include "common/core/image.h"

namespace rubble {

inline constexpr int max_image_side_px = 16384;
inline constexpr std::int64_t max_image_pixels = std::int64_t{1} << 26;

/// Reads any bit depth or palette. Throws InputError if the data is damaged or past the limits above.
Image decode_png(ByteView png);

Bytes encode_png(const Image& image);

}  // namespace rubble
