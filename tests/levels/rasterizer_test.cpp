#include <regex>

#include <fmt/format.h>

#include "common/core/files.h"
#include "common/core/png.h"
#include "common/core/random.h"
#include "server/content/scenario.h"
#include "tests/levels/tiled_tools.h"

namespace rubble {
namespace {

constexpr std::size_t any_size = 1 << 24;
/// Tiled rounds to 8 bits after each step of blending.
constexpr int blending_error = 3;

int colour_difference(Color a, Color b) {
    const auto seen = [&](int first, int second) {
        return std::abs(first * a.alpha - second * b.alpha) / 255;
    };
    return std::max(
        {seen(a.red, b.red), seen(a.green, b.green), seen(a.blue, b.blue), std::abs(a.alpha - b.alpha)});
}

/// Draws `map` with rubble-client and `reference_map` with tmxrasterizer, whose picture has a `margin` for
/// layers that are offset to the left or upwards.
void expect_same_picture(const std::string& map, const std::string& reference_map, int tolerance,
                         Pixel margin = {}) {
    const TemporaryFolder folder;
    output_of({"tmxrasterizer", "--no-smoothing", reference_map, folder / "tiled.png"});
    output_of({replay_program, "run", map, "--ticks", "1", "--record", folder / "map.rubble"});
    output_of(
        {client_program, folder / "map.rubble", "--headless", "--bare", "--screenshot", folder / "ours.png"});
    const Image tiled = decode_png(read_file(folder / "tiled.png", any_size));
    const Image ours = decode_png(read_file(folder / "ours.png", any_size));
    if (margin == Pixel{}) {
        ASSERT_EQ(std::pair(ours.width, ours.height), std::pair(tiled.width, tiled.height));
    }
    ASSERT_TRUE(ours.width + margin.x <= tiled.width && ours.height + margin.y <= tiled.height);
    EXPECT_TRUE(std::ranges::any_of(ours.pixels, [](Color color) { return color.alpha != 0; }));
    for (int y = 0; y < ours.height; ++y) {
        for (int x = 0; x < ours.width; ++x) {
            if (colour_difference(ours.at(x, y), tiled.at(x + margin.x, y + margin.y)) > tolerance)
                FAIL() << "at " << x << ", " << y;
        }
    }
}

std::string text_in(const std::string& file) {
    return std::string(text_of(read_file(file, any_size)));
}

class OutsidePictures : public WithOutsideFiles {
protected:
    /// A copy of a map's folder in which the map has only its tile layers.
    std::string tile_layers_of(const std::filesystem::path& map) const {
        for (const auto& file :
             std::filesystem::directory_iterator(outside_files / ("tiled" / map.parent_path()))) {
            folder.write(file.path().filename().string(), text_in(file.path()));
        }
        std::string text = text_in(folder / map.filename().string());
        constexpr std::string_view closing = "</objectgroup>";
        for (std::size_t at = 0; (at = text.find("<objectgroup", at)) != std::string::npos;) {
            text.erase(at, text.find(closing, at) + closing.size() - at);
        }
        return folder.write("layers.tmx", text);
    }

    TemporaryFolder folder;
};

TEST_F(OutsidePictures, TileLayersMatchTmxrasterizer) {
    for (const auto& [file, tolerance] : {std::pair{"desert/desert.tmx", 0},
                                          {"outside/orthogonal-outside.tmx", 0},
                                          {"sewers/sewers.tmx", blending_error}}) {
        SCOPED_TRACE(file);
        const std::string map = tile_layers_of(file);
        expect_same_picture(map, map, tolerance);
    }
}

TEST_F(OutsidePictures, ATileCutFromALargerPictureMatchesTheSameTileFromASheet) {
    // Tiled 1.8 knows no parts of pictures. The one tile of this layer is also the first of a sheet with a
    // margin.
    const std::string map = tile_layers_of("forest/forest.tmx");
    folder.write(
        "sheet.tsx",
        R"(<tileset tilewidth="16" tileheight="16" margin="1"><image source="squirrel.png"/></tileset>)");
    expect_same_picture(
        map,
        folder.write("sheet.tmx", std::regex_replace(text_in(map), std::regex("forest.tsx"), "sheet.tsx")),
        0);
}

/// Maps of random tiles with every flip, for the features that the outside maps lack.
class GeneratedPictures : public testing::Test {
protected:
    GeneratedPictures() {
        for (const auto& [name, size] :
             {std::pair{"sheet.png", Pixel{64, 64}}, {"tall.png", {10, 22}}, {"wide.png", {20, 6}}}) {
            Image image(size.x, size.y);
            for (Color& color : image.pixels) {
                const auto channel = [&] { return static_cast<std::uint8_t>(random_.integer(0, 3) * 85); };
                color = random_.chance(0.2) ? Color{} : Color{channel(), channel(), channel(), 255};
            }
            write_file(folder_ / name, encode_png(image));
        }
    }

    std::string cells(int count) {
        std::vector<std::uint32_t> gids(count);
        for (std::uint32_t& gid : gids) {
            gid = random_.integer(0, 3);
            if (gid != 0) gid |= static_cast<std::uint32_t>(random_.integer(0, 7)) << 29;
        }
        return fmt::to_string(fmt::join(gids, ","));
    }

    std::string layer(std::string_view attributes = "") {
        return fmt::format(R"(<layer width="9" height="7" {}><data encoding="csv">{}</data></layer>)",
                           attributes, cells(63));
    }

    /// Also checks that the map is the same level once Tiled has written it as JSON.
    void expect_match(std::string_view attributes, const std::string& content, int tolerance = 0,
                      Pixel margin = {}) {
        const std::string map = folder_.write(
            "map.tmx",
            fmt::format(
                R"(<map orientation="orthogonal" width="9" height="7" tilewidth="8" tileheight="8" {}>{}</map>)",
                attributes, content));
        expect_same_picture(map, map, tolerance, margin);
        output_of({"tiled", "--export-map", "json", map, folder_ / "map.json"});
        EXPECT_TRUE(*load_scenario(map).setup.level == *load_scenario(folder_ / "map.json").setup.level);
    }

    const std::string sheet =
        R"(<tileset firstgid="1" tilewidth="8" tileheight="8" margin="2" spacing="3"><image source="sheet.png" trans="ff00ff"/></tileset>)";

private:
    TemporaryFolder folder_;
    Random random_{1};
};

TEST_F(GeneratedPictures, FlippedTilesOfEveryRoleAndHiddenLayers) {
    expect_match("", sheet + layer() + layer(R"(name="terrain")") + layer(R"(name="solid")") +
                         layer(R"(name="breakable")") + layer(R"(visible="0")"));
}

TEST_F(GeneratedPictures, LargeOffsetTilesInEveryRenderOrder) {
    for (const char* order : {"right-down", "right-up", "left-down", "left-up"}) {
        SCOPED_TRACE(order);
        expect_match(fmt::format("renderorder=\"{}\"", order),
                     R"(<tileset firstgid="1" tilewidth="20" tileheight="22"><tileoffset x="-3" y="2"/>
                        <tile id="0"><image source="tall.png"/></tile><tile id="1"><image source="wide.png"/></tile></tileset>
                        <tileset firstgid="3" tilewidth="12" tileheight="16"><image source="sheet.png"/></tileset>)" +
                         layer());
    }
}

TEST_F(GeneratedPictures, GroupsWithOffsetsOpacityAndTint) {
    expect_match("",
                 sheet + layer() + R"(<group offsetx="-5" offsety="2" opacity="0.8" tintcolor="#ffc080">)" +
                     layer(R"(offsety="-4" opacity="0.5")") + layer(R"(tintcolor="#80ff40")") + "</group>",
                 blending_error, {5, 2});
}

TEST_F(GeneratedPictures, RepeatingImageLayersAndTileObjects) {
    expect_match("", sheet + R"(<imagelayer repeatx="1" repeaty="1"><image source="tall.png"/></imagelayer>
        <imagelayer name="terrain" repeatx="1"><image source="wide.png" trans="000000"/></imagelayer>
        <objectgroup><object id="1" gid="2147483650" x="12" y="34" width="16" height="24"/>
        <object id="2" gid="1" x="8" y="30" width="8" height="8"/>
        <object id="3" gid="1073741827" x="40" y="20" width="16" height="8" rotation="90"/></objectgroup>)");
}

TEST_F(GeneratedPictures, AnInfiniteMapWithNegativeChunks) {
    const auto chunk = [&](int x, int y) {
        return fmt::format(R"(<chunk x="{}" y="{}" width="16" height="16">{}</chunk>)", x, y, cells(256));
    };
    expect_match(R"(infinite="1")", sheet + R"(<layer width="9" height="7"><data encoding="csv">)" +
                                        chunk(-32, -16) + chunk(0, 0) + "</data></layer>");
}

}  // namespace
}  // namespace rubble
