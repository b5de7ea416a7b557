#include <gtest/gtest.h>

#include "common/core/files.h"
#include "common/core/png.h"
#include "common/core/random.h"
#include "tests/client/render/studio.h"
#include "tests/support/process.h"

namespace rubble {
namespace {

/// The pixels in which a map's tile layers differ from what Tiled's own rasteriser draws.
int differences_from_tiled(const std::string& map, int tolerance) {
    MatchSetup setup = load_scenario(map).setup;
    Level level = *setup.level;
    const TemporaryFolder folder;
    std::vector<std::string> command{"tmxrasterizer", "--no-smoothing", map, folder / "tiled.png"};
    for (Layer& layer : level.layers) {
        layer.visible = layer.visible && layer.kind == LayerKind::tiles;
        if (!layer.visible) command.insert(command.end(), {"--hide-layer", layer.name});
    }
    level.props.clear();
    level.seesaws.clear();
    setup.level = std::make_shared<Level>(level);
    const Finished tiled = run_program(command, {"QT_QPA_PLATFORM=offscreen"});
    EXPECT_EQ(tiled.status, 0) << tiled.log;
    return count_differences(Studio(setup).bare(), decode_png(read_file(folder / "tiled.png", 1 << 28)),
                             tolerance);
}

/// Random cells with every flip, from tiles of the grid's size and larger ones with an offset.
std::string jumbled_map(const TemporaryFolder& folder, const std::string& order,
                        const std::string& top_layer) {
    Random random(7);
    Image art(48, 48);
    for (Color& pixel : art.pixels) pixel = random.chance(0.3) ? Color{} : rgb(random.integer(0, 0xFFFFFF));
    write_file(folder / "art.png", encode_png(art));
    const auto cells = [&] {
        std::string csv;
        for (int cell = 0; cell < 80; ++cell) {
            const auto flips = static_cast<std::uint32_t>(random.integer(0, 7)) << 29;
            csv += (cell == 0 ? "" : ",") +
                   std::to_string(random.chance(0.3) ? 0 : flips | random.integer(1, 11));
        }
        return R"( width="10" height="8"><data encoding="csv">)" + csv + "</data></layer>";
    };
    std::string map = R"(<map version="1.8" orientation="orthogonal" renderorder=")" + order +
                      R"(" width="10" height="8" tilewidth="16" tileheight="16">
        <tileset firstgid="1" name="a" tilewidth="16" tileheight="16"><image source="art.png"/></tileset>
        <tileset firstgid="10" name="b" tilewidth="24" tileheight="48"><tileoffset x="-3" y="5"/>
        <image source="art.png"/></tileset>)";
    map += R"(<layer name="under")" + cells();
    map += R"(<layer name="over" )" + top_layer + cells();
    return folder.write("map.tmx", map + "</map>");
}

TEST(TiledMatch, FlippedAndOversizedTilesMatchInEveryRenderOrder) {
    const TemporaryFolder folder;
    for (const char* const order : {"right-down", "right-up", "left-down", "left-up"}) {
        EXPECT_EQ(differences_from_tiled(jumbled_map(folder, order, ""), 0), 0) << order;
    }
}

TEST(TiledMatch, TintAndOpacityMatchWithinRounding) {
    const TemporaryFolder folder;
    EXPECT_EQ(differences_from_tiled(
                  jumbled_map(folder, "right-down", R"(opacity="0.6" tintcolor="#c080ff40")"), 3),
              0);
}

TEST(TiledMatch, TiledsOwnExamplesMatch) {
    const std::string folder = RUBBLE_SOURCE_DIR "/../shared/tiled/";
    if (!std::filesystem::exists(folder)) GTEST_SKIP() << "Tiled's example maps are not at " << folder;
    EXPECT_EQ(differences_from_tiled(folder + "desert/desert.tmx", 0), 0);
    EXPECT_EQ(differences_from_tiled(folder + "outside/orthogonal-outside.tmx", 0), 0);
    EXPECT_EQ(differences_from_tiled(folder + "sewers/sewers.tmx", 2), 0);

    // Tiled before 1.9 ignores a tile's own rectangle, so this one is held against its picture.
    const Image forest = Studio(load_scenario(folder + "forest/forest.tmx").setup).bare();
    const Image sheet = decode_png(read_file(folder + "forest/squirrel.png", 1 << 28));
    for (int i = 0; i < 16 * 16; ++i) {
        const Color texel = sheet.at(1 + i % 16, 1 + i / 16);
        ASSERT_TRUE(texel.alpha == 0 || texel == forest.at(23 * 16 + i % 16, 6 * 16 + i / 16)) << i;
    }
}

}  // namespace
}  // namespace rubble
