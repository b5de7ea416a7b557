#include "common/core/png.h"

#include <cstdlib>
#include <memory>

#include <spng.h>

#include "common/core/error.h"

namespace rubble {
namespace {

using PngContext = std::unique_ptr<spng_ctx, decltype(&spng_ctx_free)>;

void check_png(int status) {
    if (status != 0) throw InputError("not a readable PNG picture ({})", spng_strerror(status));
}

}  // namespace

Image decode_png(ByteView png) {
    const PngContext context(spng_ctx_new(0), spng_ctx_free);
    constexpr std::size_t max_chunk_bytes = 64 << 20;
    check_png(spng_set_chunk_limits(context.get(), max_chunk_bytes, max_chunk_bytes));
    check_png(spng_set_png_buffer(context.get(), png.data(), png.size()));
    spng_ihdr header{};
    check_png(spng_get_ihdr(context.get(), &header));
    if (header.width > max_image_side_px || header.height > max_image_side_px ||
        std::int64_t{header.width} * header.height > max_image_pixels) {
        throw InputError("the picture is {} x {} pixels; the limits are {} a side and {} in all",
                         header.width, header.height, max_image_side_px, max_image_pixels);
    }
    Image image(static_cast<int>(header.width), static_cast<int>(header.height));
    check_png(spng_decode_image(context.get(), image.pixels.data(), image.pixels.size() * sizeof(Color),
                                SPNG_FMT_RGBA8, SPNG_DECODE_TRNS));
    return image;
}

Bytes encode_png(const Image& image) {
    const PngContext context(spng_ctx_new(SPNG_CTX_ENCODER), spng_ctx_free);
    spng_ihdr header{.width = static_cast<std::uint32_t>(image.width),
                     .height = static_cast<std::uint32_t>(image.height),
                     .bit_depth = 8,
                     .color_type = SPNG_COLOR_TYPE_TRUECOLOR_ALPHA};
    check_png(spng_set_option(context.get(), SPNG_ENCODE_TO_BUFFER, 1));
    check_png(spng_set_ihdr(context.get(), &header));
    check_png(spng_encode_image(context.get(), image.pixels.data(), image.pixels.size() * sizeof(Color),
                                SPNG_FMT_PNG, SPNG_ENCODE_FINALIZE));
    std::size_t size = 0;
    int status = 0;
    const std::unique_ptr<std::uint8_t, decltype(&std::free)> buffer(
        static_cast<std::uint8_t*>(spng_get_png_buffer(context.get(), &size, &status)), std::free);
    check_png(status);
    return {buffer.get(), buffer.get() + size};
}

}  // namespace rubble
