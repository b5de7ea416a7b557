#include "common/core/files.h"
#include "tests/server/content/fixtures.h"
#include "tests/support/process.h"

namespace rubble {
namespace {

std::string repeated(std::string_view text, int times) {
    return fmt::to_string(fmt::join(std::vector(times, text), ""));
}

TEST(MapRefusal, OtherOrientationsAreRefusedByName) {
    for (const std::string name : {"isometric", "staggered", "hexagonal", "oblique"}) {
        EXPECT_THAT(Folder().with_map("", fmt::format("orientation=\"{}\"", name)).error(),
                    HasSubstr("map.tmx:1: this map is " + name));
    }
}

TEST(MapRefusal, ALayersFaultIsNamedWithItsLineAndItsName) {
    const std::pair<std::string, std::string> cases[] = {
        {row_layer(R"(name="a")", "1,9"),
         R"(map.tmx:2: layer "a", cell (1, 0): tile 9 is in none of the tilesets)"},
        {row_layer(R"(name="a")", "1,x"), R"(layer "a": cell 2 holds "x")"},
        {row_layer(R"(name="a" opacity="0,5")", "1"),
         R"(layer "a": opacity must be a number from 0 to 1, not "0,5")"},
        {row_layer(R"(name="breakable")", "1", properties({{"blocks_per_side", "5"}})),
         "must be 2, 4, 6, 8 or 10"},
        {row_layer(R"(name="breakable")", "1", properties({{"debris.impuls", "5"}})),
         R"(did you mean "debris.impulse"?)"},
        {R"(<layer width="2" height="2"><data encoding="csv">1,1</data></layer>)",
         "holds 2 of the layer's 4 cells"},
        {R"(<layer width="1" height="1"><data encoding="base64" compression="zlib">eJxjZIAAJgaGBgAAoACE</data></layer>)",
         "exactly 1 cells"},
        {R"(<layer width="1" height="1"><data encoding="base64">!</data></layer>)", "Base64 data is damaged"},
        {R"(<imagelayer><image source="gone.png"/></imagelayer>)",
         "map.tmx:2: gone.png: there is no such file"},
        {R"(<imagelayer><image source="tiles.tsx"/></imagelayer>)", "tiles.tsx: not a PNG picture"},
        {"\n<layer", "map.tmx:3: the XML is damaged"}};
    for (const auto& [content, message] : cases)
        EXPECT_THAT(Folder().with_map(content).error(), HasSubstr(message));
    EXPECT_THAT(Folder().with("m.json", "{\n\"width\": 1,\n\"height\": }").error("m.json"),
                HasSubstr("m.json:3: the JSON is damaged"));
    EXPECT_THAT(Folder().with("m.json", "{\n\"tilewidth\": 0\n}").error("m.json"),
                HasSubstr("m.json:2: tilewidth must be"));
    EXPECT_THAT(Folder().with("m.tmx", "<tileset/>").error("m.tmx"), HasSubstr("not a Tiled map"));
}

TEST(MapRefusal, AnObjectsFaultIsNamedWithItsIdAndItsName) {
    const std::string seesaw = R"(<object id="4" name="x" class="seesaw" width="9" height="9">)";
    const std::pair<std::string, std::string> cases[] = {
        {seesaw + R"(<polygon points="0,0 9,9 9,0 0,9"/>)",
         R"(map.tmx:2: object 4 "x": its polygon crosses itself)"},
        {seesaw + R"(<polygon points="0,0 9,0 4,0.01"/>)", "too thin"},
        {seesaw + R"(<polygon points="0,0 9,0 4"/>)", "point 3 must be two numbers"},
        {seesaw + properties({{"path", "rail"}}), R"(its path "rail" is not)"},
        {seesaw + properties({{"path", "1"}, {"mode", "rigid"}}), "a rigid seesaw cannot travel"},
        {seesaw + properties({{"max_angle", "400"}}), "seesaw.max_angle must be"}};
    for (const auto& [object, message] : cases)
        EXPECT_THAT(Folder().with_objects(object + "</object>").error(), HasSubstr(message));
}

TEST(MapRefusal, ATemplateOrTilesetCannotIncludeItself) {
    EXPECT_THAT(Folder().with("tiles.tsx", R"(<tileset source="tiles.tsx"/>)").with_map("").error(),
                HasSubstr("tiles.tsx:1: tileset: a tileset file cannot include itself"));
    EXPECT_THAT(Folder()
                    .with("a.tx", R"(<template><object template="a.tx"/></template>)")
                    .with_objects(R"(<object template="a.tx"/>)")
                    .error(),
                HasSubstr("a.tx:1: object: a template cannot include itself"));
}

TEST(MapRefusal, WhatIsPastALimitIsRefusedBeforeItIsBuilt) {
    const std::pair<std::string, std::string> cases[] = {
        {repeated("<group>", 50'000) + repeated("</group>", 50'000), "nested more than 32 deep"},
        {R"(<layer width="30000" height="30000"><data encoding="base64" compression="zstd">AAAA</data></layer>)",
         "more than 16777216"},
        {R"(<layer><data><chunk x="-9999" y="-9999" width="1" height="1"/><chunk x="9999" width="1" height="1"/></data></layer>)",
         "more than 16777216"},
        {repeated("<objectgroup/>", 1'025), "more than 1024 layers"},
        {repeated("<a/>", 1'500'001), "more than 1500000 tags"},
        {"<objectgroup>" + repeated(R"(<object class="crate" width="5" height="5"/>)", 2'049) +
             "</objectgroup>",
         "more than 2048 crates"},
        {"<objectgroup>" + repeated(R"(<object class="terrain" gid="1" width="9999" height="9999"/>)", 9) +
             "</objectgroup>",
         "too many times over"}};
    for (const auto& [content, message] : cases)
        EXPECT_THAT(Folder().with_map(content).error(), HasSubstr(message));
    EXPECT_THAT(Folder().with("m.json", R"({"a":)" + repeated("[", 50'000)).error("m.json"),
                HasSubstr("nested more than 32 deep"));
    EXPECT_THAT(Folder().with("a.png", Image(16'385, 1)).error("a.png"),
                HasSubstr("a.png: the picture is 16385 x 1 pixels"));
}

TEST(MapRefusal, APictureCutShortIsRefused) {
    const Bytes png = encode_png(Image(50, 50, red));
    for (std::size_t size = 0; size < png.size() - 20; ++size) {
        EXPECT_THAT(Folder().with("a.png", text_of(png).substr(0, size)).error("a.png"), HasSubstr("PNG"));
    }
}

TEST(FilesOnDisk, AreFoundInAnyLetterCaseUnlessThatIsAmbiguous) {
    const TemporaryFolder temporary;
    const std::filesystem::path& folder = temporary.path();
    std::filesystem::create_directory(folder / "Maps");
    write_file(folder / "Maps/hill.png", encode_png(Image(4, 4, red)));
    write_file(folder / "s.toml", bytes_of(R"(level = 'maps\HILL.png')"));
    EXPECT_EQ(load_scenario(folder / "s.toml").setup.level->terrain.count(), 16);

    write_file(folder / "Maps/Hill.png", {});
    EXPECT_THAT([&] { load_scenario(folder / "s.toml"); },
                testing::ThrowsMessage<InputError>(HasSubstr("only in letter case")));
}

}  // namespace
}  // namespace rubble
