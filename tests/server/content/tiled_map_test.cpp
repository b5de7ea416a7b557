#include "tests/server/content/fixtures.h"

namespace rubble {
namespace {

TEST(Picture, IsTerrainWhereverItsAlphaIsOneOrMore) {
    Image image(100, 70);
    image.at(3, 4) = {0, 0, 0, 1};
    image.at(99, 69) = red;
    const Level level = Folder().with("hill.PNG", image).level("hill.PNG");
    EXPECT_EQ(level.bounds, (Rect{0, 0, 100, 70}));
    EXPECT_EQ(level.terrain.count(), 2);
    EXPECT_TRUE(level.terrain.at({3, 4}) && level.terrain.at({99, 69}));
}

TEST(LayerRole, ComesFromTheOptionThenTheClassThenTheNameThenTheGroup) {
    const auto level =
        Folder()
            .with_map(row_layer(R"(name="solid" class="terrain")", "1") +
                      row_layer(R"(name="a" class="solid")", "1") + row_layer(R"(name="Solid ")", "1") +
                      row_layer(R"(name="b")", "1") + R"(<group name="BREAKABLE">)" +
                      row_layer(R"(name="c")", "1") + "</group>")
            .load("map.tmx", {.layer_roles = {"A=Breakable"}})
            .setup.level;
    std::vector<Role> roles;
    for (const Layer& layer : level->layers) roles.push_back(layer.role);
    EXPECT_THAT(roles,
                ElementsAre(Role::terrain, Role::breakable, Role::solid, Role::decoration, Role::breakable));
}

TEST(LayerRole, WithNothingToStandOnAWarningListsTheLayers) {
    const Folder folder =
        Folder().with_map(row_layer(R"(name="Earth")", "1") + row_layer(R"(name="Top")", "1") + a_spawn);
    EXPECT_THAT(folder.load().warnings,
                ElementsAre(AllOf(HasSubstr(R"("Earth", "Top")"), HasSubstr(R"(--layer "Earth"=solid)"))));
    EXPECT_THAT(folder.load("map.tmx", {.layer_roles = {"Top=breakable"}}).warnings, IsEmpty());
    EXPECT_THAT(folder.error("map.tmx", {.layer_roles = {"Erth=solid"}}),
                HasSubstr(R"(did you mean "Earth"?)"));
    EXPECT_THAT(folder.error("map.tmx", {.layer_roles = {"Top=soild"}}),
                HasSubstr(R"(did you mean "solid"?)"));
}

TEST(TileLayer, TerrainIsItsOpaquePixelsAndASolidTileItsWholeRectangle) {
    const Level level = Folder()
                            .with_map(row_layer(R"(name="terrain")", "1,2") +
                                      row_layer(R"(name="solid" visible="0")", "0,0,2"))
                            .level();
    EXPECT_EQ(level.terrain.count(), 64 + 8);
    EXPECT_EQ(level.solid.count(), 64);
    EXPECT_TRUE(level.solid.at({23, 7}));
}

TEST(TileLayer, ACollisionShapeFlipsAsItsPictureDoes) {
    Folder folder;
    folder.with_tileset(R"(<tile id="1"><objectgroup><object width="4" height="2"/></objectgroup></tile>)");
    const Pixel corner_of_flip[] = {{3, 1}, {1, 3}, {3, 6}, {1, 4}, {4, 1}, {6, 3}, {4, 6}, {6, 4}};
    for (std::uint32_t flips = 0; flips < 8; ++flips) {
        const TileKind tile =
            folder.with_map(row_layer(R"(name="breakable")", std::to_string(flips << 29 | 2)))
                .level()
                .tile_kinds.at(0);
        Mask shape(tile.box);
        shape.stamp(tile.shape);
        EXPECT_EQ(shape, tile.opaque) << flips;
        EXPECT_EQ(shape.count(), 8) << flips;
        EXPECT_TRUE(shape.at(corner_of_flip[flips])) << flips;
    }
}

TEST(TileLayer, ALargeTileStandsOnItsCellAndTheMasksGrowToHoldIt) {
    const Level level =
        Folder()
            .with("big.png", Image(12, 30, red))
            .with(
                "tiles.tsx",
                R"(<tileset><tileoffset x="-2" y="1"/><tile id="0"><image source="big.png"/></tile></tileset>)")
            .with_map(row_layer(R"(name="solid")", "1"))
            .level();
    EXPECT_EQ(level.tile_kinds.at(0).box, (Rect{-2, -21, 12, 30}));
    EXPECT_EQ(level.solid.count(), 360);
    EXPECT_EQ(level.bounds, (Rect{0, 0, 80, 80}));
}

TEST(TileLayer, APartOfAPictureCanBeDrawnAtTheGridsSize) {
    const auto tile_with = [](std::string_view attributes) {
        return Folder()
            .with("big.png", Image(64, 64, red))
            .with(
                "tiles.tsx",
                fmt::format(
                    R"(<tileset {}><tile id="0" x="3" y="5" width="32" height="16"><image source="big.png"/></tile></tileset>)",
                    attributes))
            .with_map(row_layer("", "1"))
            .level()
            .tile_kinds.at(0);
    };
    EXPECT_EQ(tile_with("").sprite.source, (Rect{3, 5, 32, 16}));
    EXPECT_EQ(tile_with(R"(tilerendersize="grid")").box, (Rect{0, 0, 8, 8}));
    EXPECT_EQ(tile_with(R"(tilerendersize="grid" fillmode="preserve-aspect-fit")").box, (Rect{0, 2, 8, 4}));
}

TEST(TileLayer, TheTransparentColourIsNoTerrain) {
    Image image(8, 8, {255, 0, 255, 255});
    image.at(1, 1) = red;
    EXPECT_EQ(
        Folder()
            .with("key.png", image)
            .with_map(R"(<imagelayer name="terrain"><image source="key.png" trans="ff00ff"/></imagelayer>)")
            .level()
            .terrain.count(),
        1);
}

TEST(TileLayer, EveryEncodingGivesTheSameCells) {
    const Level csv = Folder().with_map(row_layer("", "1,0,2147483650")).level();
    for (const std::string_view data :
         {R"(<data><tile gid="1"/><tile/><tile gid="2147483650"/></data>)",
          "<data encoding=\"base64\">\r\n  AQAAAAAA\r\nAAACAACA </data>",
          R"(<data encoding="base64" compression="zlib">eJxjZIAAJgaGBgAAoACE</data>)",
          R"(<data encoding="Base64" compression="GZIP">H4sIAAAAAAACA2NkgAAmBoYGAKvBwacMAAAA</data>)",
          R"(<data encoding="base64" compression="zstd">KLUv/SAMYQAAAQAAAAAAAAACAACA</data>)"}) {
        EXPECT_EQ(Folder().with_map(fmt::format(R"(<layer width="3" height="1.0">{}</layer>)", data)).level(),
                  csv)
            << data;
    }
}

TEST(TileLayer, AnInfiniteMapReachesAsFarAsItsChunks) {
    const Level level = Folder()
                            .with_map(R"(<layer name="solid"><data encoding="csv">
        <chunk x="-4" y="-2" width="2" height="1">1,0</chunk><chunk x="2" y="0" width="2" height="1">0,1</chunk></data></layer>
        <layer name="empty" width="10" height="10"><data encoding="csv"/></layer>)",
                                      R"(infinite="1")")
                            .level();
    EXPECT_EQ(level.bounds, (Rect{-32, -16, 64, 24}));
    EXPECT_EQ(level.solid.count(), 128);
    EXPECT_TRUE(level.solid.at({-32, -16}) && level.solid.at({31, 7}));
}

TEST(TileLayer, DebrisSettingsComeFromTheTilesetThenTheTileThenTheLayer) {
    const Level level =
        Folder()
            .with_tileset(
                properties({{"impulse", "1"}, {"debris.lifetime", "1"}, {"Fade", "1"}}) + R"(<tile id="0">)" +
                properties({{"debris.impulse", "2"}, {"lifetime", "2.0"}, {"author", "x"}}) + "</tile>")
            .with_map(row_layer(R"(name="breakable")", "1",
                                R"(<properties><property name="debris" type="class">)" +
                                    properties({{"impulse", "3"}}) + "</property></properties>"))
            .level();
    const DebrisSettings debris = with_overrides({}, level.tile_kinds.at(0).overrides).debris;
    EXPECT_EQ(std::tuple(debris.fade, debris.lifetime, debris.impulse), std::tuple(1, 2, 3));
}

TEST(Group, PassesItsOffsetOpacityTintAndVisibilityDown) {
    const Layer layer =
        Folder()
            .with_map(
                R"(<group offsetx="3" opacity="0.5" visible="0" tintcolor="#ff8000" parallaxx="0.5">)" +
                row_layer(R"(offsetx="4" offsety="-1" opacity="0.5" tintcolor="#80ffffff" parallaxx="0.5")",
                          "1") +
                "</group>")
            .level()
            .layers.at(0);
    EXPECT_EQ(layer.offset, (Pixel{7, -1}));
    EXPECT_EQ(layer.opacity, 0.25F);
    EXPECT_EQ(layer.tint, (Color{255, 128, 0, 128}));
    EXPECT_EQ(layer.parallax, (Vec2{0.25, 1}));
    EXPECT_FALSE(layer.visible);
}

TEST(ImageLayer, RepeatingTerrainFillsTheMapsWidth) {
    const Level level =
        Folder()
            .with("strip.png", Image(7, 3, red))
            .with_map(
                R"(<imagelayer name="terrain" offsetx="9" offsety="5" repeatx="1"><image source="strip.png"/></imagelayer>)")
            .level();
    EXPECT_EQ(level.terrain.count(), 80 * 3);
    EXPECT_EQ(level.terrain.area(), level.bounds);
}

TEST(ImageLayer, ABreakableOneIsCutIntoTiles) {
    Image image(20, 8);
    image.at(0, 0) = image.at(19, 7) = red;
    const Level level =
        Folder()
            .with("wall.png", image)
            .with_map(R"(<imagelayer name="breakable"><image source="wall.png"/></imagelayer>)")
            .level();
    EXPECT_THAT(level.layers.at(0).cells, ElementsAre(1, 0, 2));
    EXPECT_EQ(level.tile_kinds.at(1).sprite.source, (Rect{16, 0, 4, 8}));
}

TEST(JsonMap, AsTiled111WritesItEqualsTheTmx) {
    Folder folder;
    folder.with_map(
        row_layer(R"(name="a" class="breakable")", "1,2", properties({{"debris.impulse", "9"}})) +
        R"(<objectgroup name="b"><object id="1" type="seesaw" x="5" y="6"><polygon points="0,0 30,0 9,9"/>)" +
        R"(<properties><property name="path" type="object" value="2"/></properties></object><object id="2"><polyline points="0,0 0,8"/></object>
                    <object id="3" type="crate" width="9" height="9"><ellipse/></object><object id="4" gid="1" x="3"/></objectgroup>)");
    folder.with("t.tsj",
                R"({"type": "tileset", "image": ".\\tiles.png", "tilewidth": 8.0, "tileheight": 8})");
    folder.with(
        "a.tj",
        R"({"type": "template", "tileset": {"firstgid": 7, "source": "t.tsj"}, "object": {"gid": 7}})");
    folder.with("map.tmj",
                "\xEF\xBB\xBF"
                R"({"type": "map", "width": 10, "height": 10, "tilewidth": 8, "tileheight": 8,
        "tilesets": [{"firstgid": 1, "source": "t.tsj"}],
        "layers": [{"type": "tilelayer", "name": "a", "class": "breakable", "width": 2, "height": 1, "data": [1, 2],
                    "properties": [{"name": "debris", "type": "class", "value": {"impulse": 9}}]},
                   {"type": "objectgroup", "name": "b", "objects": [
                       {"id": 1, "type": "seesaw", "x": 5, "y": 6, "properties": [{"name": "path", "type": "object", "value": 2}],
                        "polygon": [{"x": 0, "y": 0}, {"x": 30, "y": 0}, {"x": 9, "y": 9}]},
                       {"id": 2, "polyline": [{"x": 0, "y": 0}, {"x": 0, "y": 8}]},
                       {"id": 3, "class": "Crate", "width": 9, "height": 9, "ellipse": true},
                       {"id": 4, "template": "a.tj", "x": 3}]}]})");
    EXPECT_EQ(folder.level("map.tmj"), folder.level("map.tmx"));
}

}  // namespace
}  // namespace rubble
