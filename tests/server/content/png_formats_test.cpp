#include <cstdlib>
#include <memory>

#include <spng.h>

#include "common/core/random.h"
#include "tests/server/content/fixtures.h"

namespace rubble {
namespace {

struct PngFormat {
    std::uint8_t color_type;
    std::uint8_t bit_depth;
};

/// Random pixels, of which many are transparent: by their alpha, or else by being black or entry 0.
std::string random_png(PngFormat format, std::uint8_t interlace) {
    const std::unique_ptr<spng_ctx, decltype(&spng_ctx_free)> context(spng_ctx_new(SPNG_CTX_ENCODER),
                                                                      spng_ctx_free);
    spng_ihdr header{.width = 72,
                     .height = 9,
                     .bit_depth = format.bit_depth,
                     .color_type = format.color_type,
                     .interlace_method = interlace};
    spng_plte palette{.n_entries = 1U << std::min<int>(format.bit_depth, 8)};
    spng_trns transparency{.n_type3_entries = 1};
    spng_set_option(context.get(), SPNG_ENCODE_TO_BUFFER, 1);
    spng_set_ihdr(context.get(), &header);
    if (format.color_type == SPNG_COLOR_TYPE_INDEXED) spng_set_plte(context.get(), &palette);
    if (format.color_type <= SPNG_COLOR_TYPE_INDEXED) spng_set_trns(context.get(), &transparency);

    constexpr int channels_of_type[] = {1, 0, 3, 1, 2, 0, 4};
    Bytes pixels(header.width * header.height * channels_of_type[format.color_type] * format.bit_depth / 8);
    Random random(1);
    for (std::uint8_t& byte : pixels)
        byte = random.chance(0.7) ? 0 : static_cast<std::uint8_t>(random.next());
    EXPECT_EQ(
        spng_encode_image(context.get(), pixels.data(), pixels.size(), SPNG_FMT_PNG, SPNG_ENCODE_FINALIZE),
        0);
    std::size_t size = 0;
    int status = 0;
    const std::unique_ptr<char, decltype(&std::free)> png(
        static_cast<char*>(spng_get_png_buffer(context.get(), &size, &status)), std::free);
    return {png.get(), size};
}

TEST(Picture, OfAnyDepthPaletteOrInterlacingIsTerrainWhereClientsDrawIt) {
    constexpr PngFormat formats[] = {{0, 1}, {0, 2}, {0, 4}, {0, 8}, {0, 16}, {2, 8}, {2, 16}, {3, 1},
                                     {3, 2}, {3, 4}, {3, 8}, {4, 8}, {4, 16}, {6, 8}, {6, 16}};
    for (const PngFormat format : formats) {
        SCOPED_TRACE(fmt::format("type {}, {} bits", format.color_type, format.bit_depth));
        const Image drawn = decode_png(bytes_of(random_png(format, 0)));
        Mask expected({0, 0, drawn.width, drawn.height});
        for (int y = 0; y < drawn.height; ++y) {
            for (int x = 0; x < drawn.width; ++x) expected.set({x, y}, drawn.at(x, y).alpha != 0);
        }
        EXPECT_THAT(expected.count(), AllOf(testing::Gt(0), testing::Lt(drawn.width * drawn.height)));
        for (const std::uint8_t interlace : {0, 1}) {
            EXPECT_TRUE(Folder().with("a.png", random_png(format, interlace)).level("a.png").terrain ==
                        expected);
        }
    }
}

}  // namespace
}  // namespace rubble
