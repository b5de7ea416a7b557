#include "common/core/files.h"
#include "common/core/polygon.h"
#include "common/protocol/setup_codec.h"
#include "tests/server/content/fixtures.h"
#include "tests/support/process.h"

// What a game declares and places: materials, platforms, zones, kinds, art, includes and modules.
namespace rubble {
namespace {

constexpr std::string_view two_materials =
    "level = 'map.tmx'\n[materials.Stone]\nhealth = 30\nhardness = 2\n[materials.ice]\nfriction = 0\n";
constexpr MaterialId stone_id = 1;
constexpr MaterialId ice_id = 2;

std::string made_of(std::string_view material) {
    return properties({{"material", material}});
}

TEST(MaterialProperty, ComesFromTheTilesetThenTheTileThenTheLayerThenTheObject) {
    const Level level =
        Folder()
            .with("s.toml", two_materials)
            .with_tileset(made_of("stone") + R"(<tile id="1">)" + made_of("ice") + "</tile>")
            .with_map(
                row_layer(R"(name="solid")", "1,2") +
                row_layer(R"(name="solid")", "0,0,2", made_of("STONE")) +
                row_layer(R"(name="breakable")", "0,0,0,2") + "<objectgroup>" + made_of("ice") +
                R"(<object class="crate" y="50" width="8" height="8"/><object class="terrain" y="20" width="8" height="8">)" +
                made_of("stone") +
                R"(</object></objectgroup><objectgroup><object class="terrain" x="4" y="20" width="8" height="8"/></objectgroup>)")
            .level("s.toml");
    EXPECT_THAT(level.materials,
                ElementsAre(Material{"stone", 30, 2}, Material{.name = "ice", .friction = 0}));
    const MaterialMap& ground = level.ground_materials;
    EXPECT_THAT((std::array{ground.at({7, 7}), ground.at({8, 0}), ground.at({16, 0}), ground.at({3, 20}),
                            ground.at({4, 20})}),
                ElementsAre(stone_id, ice_id, stone_id, stone_id, 0));
    EXPECT_EQ(level.tile_kinds.at(level.layers.at(2).cells.at(3) - 1).material, ice_id);
    EXPECT_EQ(std::tuple(level.props.at(0).material, level.props[0].friction), std::tuple(ice_id, 0));
}

TEST(MaterialProperty, AnUnknownOneIsAnErrorUnlessItMayBeAnotherProgramsProperty) {
    Folder folder;
    folder.with("s.toml", two_materials)
        .with_map(row_layer(R"(name="solid")", "1", made_of("stoen")) + a_spawn);
    EXPECT_EQ(folder.error("s.toml"),
              R"(map.tmx:2: layer "solid": unknown material "stoen"; did you mean "stone"?)");
    EXPECT_THAT(folder.load().warnings, ElementsAre(HasSubstr(R"(the unknown material "stoen" is ignored)")));
    EXPECT_THAT(scenario_with("[[object]]\nclass = 'solid'\nmaterial = 'gold'").error("s.toml"),
                HasSubstr(R"(s.toml:5: [[object]]: unknown material "gold"; declare it)"));
}

TEST(MaterialProperty, AMapGivesGroundItsOwnStrengthAndLooseness) {
    const auto folder_with = [](std::string_view strength) {
        Folder folder;
        folder.with("s.toml", "settings.terrain.collapse = true\n" + std::string(two_materials))
            .with_map(row_layer(R"(name="terrain")", "1", properties({{"loose", "true"}})) +
                      row_layer(R"(name="terrain")", "0,1",
                                properties({{"material", "stone"}, {"strength", strength}})) +
                      a_spawn);
        return folder;
    };
    const Level level = folder_with("40").level("s.toml");
    EXPECT_EQ(level.material(level.ground_materials.at({0, 0})), Material{.is_loose = true});
    EXPECT_EQ(level.material(level.ground_materials.at({8, 0})),
              (Material{.name = "stone", .health = 30, .hardness = 2, .strength = 40}));
    EXPECT_THAT(folder_with("-1").error("s.toml"),
                HasSubstr(R"(layer "terrain": strength must be a number from 1 to 100000)"));
    EXPECT_THAT(folder_with("mighty").load().setup.level->materials, testing::IsEmpty());
}

TEST(NewClasses, PlatformsAnchorsAndZonesAreRead) {
    const Level level = Folder()
                            .with_map(row_layer(R"(name="platform")", "1") + R"(<objectgroup>
        <object class="platform" y="30" width="10" height="3"/><object class="anchor" width="4" height="6"/>
        <object class="seesaw" width="40" height="6">)" +
                                      properties({{"hits_ground", "true"}}) +
                                      R"(</object><object class="zone" width="4" height="6">)" +
                                      properties({{"gravity_scale", "0.5"},
                                                  {"drag", "2"},
                                                  {"buoyancy", "1.5"},
                                                  {"climb", "true"},
                                                  {"draw", "false"}}) +
                                      "</object></objectgroup>")
                            .level();
    EXPECT_EQ(level.platforms.count(), 64 + 30);
    EXPECT_EQ(level.solid.count(), 0);
    EXPECT_THAT(level.anchors, ElementsAre(box_polygon({}, {4, 6})));
    EXPECT_THAT(level.zones, ElementsAre(Zone{"", box_polygon({}, {4, 6}), 0.5, 2, 1.5, true, false}));
    EXPECT_TRUE(level.seesaws.at(0).hits_ground);
}

TEST(AnimatedTile, KeepsItsFramesInALayerAndAsAnObject) {
    const Level level =
        Folder()
            .with_tileset(
                R"(<tile id="0"><animation><frame tileid="1" duration="50"/><frame tileid="0" duration="70"/></animation></tile>)")
            .with_map(row_layer("", "2147483649,2") +
                      R"(<objectgroup><object gid="1"/><object gid="2"/></objectgroup>)")
            .level();
    const Flips flipped{.horizontal = true};
    EXPECT_THAT(level.tile_kinds.at(0).frames, ElementsAre(AnimationFrame{{0, {8, 0, 8, 8}, flipped}, 50},
                                                           AnimationFrame{{0, {0, 0, 8, 8}, flipped}, 70}));
    EXPECT_THAT(level.tile_kinds.at(1).frames, IsEmpty());
    const std::vector<Figure>& figures = level.layers.at(1).figures;
    EXPECT_EQ(level.tile_kinds.at(figures.at(0).animation - 1).frames.size(), 2U);
    EXPECT_EQ(figures.at(1).animation, 0U);
}

TEST(UnusedTile, GetsABreakableKindOnlyForRulesThatPlaceTiles) {
    Folder folder;
    folder.with_map(row_layer(R"(name="breakable")", "2"))
        .with("s.toml", "level = 'map.tmx'\nrules = 'a.lua'");
    EXPECT_EQ(folder.with("a.lua", "").level("s.toml").tile_kinds.size(), 1U);
    const Level level = folder.with("a.lua", "rubble.set_tile(0, 0, 1)").level("s.toml");
    EXPECT_THAT(level.tile_kinds,
                ElementsAre(testing::Field(&TileKind::gid, 2U), testing::Field(&TileKind::gid, 1U)));
    EXPECT_EQ(level.tile_kinds.back().shape.count(), 64);
}

TEST(UsersKind, APointTakesTheKindsShapeAndABoxKeepsItsOwn) {
    const Level level = scenario_with(R"(
        [kinds.Flag]
        image = "tiles.png"
        height = 24
        body = "static"
        [[object]]
        class = "flag"
        x = 80
        y = 90
        color = "red"
        properties = {Worth = 3, home = {safe = true}}
        [[object]]
        class = "flag"
        width = 4
        height = 6)")
                            .level("s.toml");
    EXPECT_EQ(std::tuple(level.kinds.at(0).name, level.kinds[0].body, level.kinds[0].size),
              std::tuple("flag", KindBody::fixed, Vec2{16, 24}));
    EXPECT_EQ(std::tuple(level.props.at(0).centre, level.props[0].user_kind), std::tuple(Vec2{80, 90}, 0U));
    EXPECT_THAT(level.props[0].shape.parts, ElementsAre(box_polygon({-8, -12}, {16, 24})));
    EXPECT_EQ(level.props.at(1).shape.figures.at(0).box_size, (Vec2{4, 6}));
    EXPECT_THAT(level.objects.at(0).properties,
                ElementsAre(Property{"Worth", 3.0}, Property{"color", "red"}, Property{"home.safe", true}));
    EXPECT_EQ(level.objects.at(1).prop, 1U);
}

TEST(ListedObject, HasItsOwnPropertiesOverItsTemplatesAndItsTiles) {
    const Level level =
        Folder()
            .with_tileset(R"(<tile id="0" type="Chest">)" +
                          properties({{"a", "tile"}, {"b", "tile"}, {"c", "tile"}}) + "</tile>")
            .with("a.tx", R"(<template><tileset firstgid="1" source="tiles.tsx"/><object gid="1">)" +
                              properties({{"b", "template"}, {"c", "template"}}) + "</object></template>")
            .with_objects(R"(<object id="7" name="x" template="a.tx" x="10" y="30">)" +
                          properties({{"c", "own"}}) + "</object>")
            .level();
    EXPECT_THAT(level.objects, ElementsAre(LevelObject{7,
                                                       "x",
                                                       "chest",
                                                       "things",
                                                       ObjectShape::rectangle,
                                                       {10, 22},
                                                       {8, 8},
                                                       0,
                                                       {},
                                                       {{"a", "tile"}, {"b", "template"}, {"c", "own"}}}));
}

TEST(GameArt, ASheetIsCutIntoClipsAndTheDisplayKeepsItsOrder) {
    const Level level = scenario_with(R"(
        [sprites.characters.1]
        image = "tiles.png"
        width = 8
        height = 4
        walk = [3, 1]
        fps = 20
        [display]
        gold = "Gold"
        Ammo = "Shots")")
                            .level("s.toml");
    EXPECT_THAT(
        level.sprite_sheets,
        ElementsAre(SpriteSheet{SheetUse::character,
                                "1",
                                {4, 2},
                                1,
                                {{ClipUse::idle, {{{0, {0, 0, 8, 4}}, 50}}},
                                 {ClipUse::walk, {{{0, {8, 4, 8, 4}}, 50}, {{0, {8, 0, 8, 4}}, 50}}}}}));
    EXPECT_THAT(level.display, ElementsAre(DisplayItem{"gold", "Gold"}, DisplayItem{"Ammo", "Shots"}));
}

TEST(Declarations, AMistakeIsNamedWithItsLine) {
    const std::pair<std::string, std::string> cases[] = {
        {"[materials.a]\nhardnes = 2",
         R"(s.toml:4: [materials.a]: unknown key "hardnes"; did you mean "hardness"?)"},
        {"[materials.a]\nhardness = 0", "hardness must be a number from 0.25"},
        {"[materials.a]\nstrength = 0",
         "s.toml:4: [materials.a]: strength must be a number from 1 to 100000"},
        {"[settings]\nterrain.strength = -3",
         "s.toml:4: [settings]: terrain.strength must be a number from 1 to 100000"},
        {"[settings]\nterrain.stress = true\nterrain.collapse = false",
         "s.toml:4: [settings]: terrain.stress needs terrain.collapse"},
        {"[materials.a]\n[materials.A]", "is given twice"},
        {"[materials]\nhealth = 3", "s.toml:4: [materials.health]: this must be a table"},
        {"[kinds.crate]", "one of Rubble's own classes"},
        {"[kinds.a]\nbody = 'dinamic'", R"(did you mean "dynamic"?)"},
        {"[kinds.a]\nimage = 'gone.png'", "s.toml:4: [kinds.a]: gone.png: there is no such file"},
        {"[sprites.hero]", "a sheet goes under [sprites.characters.NAME]"},
        {"[sprites.kinds.torch]", "there is no [kinds.torch]"},
        {"[kinds.a]\n[sprites.kinds.a]\nimage = 'tiles.png'\nfsp = 0", R"(unknown key "fsp")"},
        {"[kinds.a]\n[sprites.kinds.a]\nimage = 'tiles.png'\nburning = [1]", "burning must list frames"},
        {"[sprites.weapons.bazoka]", R"(did you mean "bazooka"?)"},
        {"[sprites.shots.bullet]\nimage = 'tiles.png'\nidle = [1]",
         "s.toml:5: [sprites.shots.bullet]: idle must list frames"},
        {"[display]\nammo = 3", "a label in quotes"},
        {"include = ['s.toml']", R"(s.toml:3: "s.toml" would include itself)"},
        {"include = ['gone.toml']", "s.toml:3: gone.toml: there is no such file"},
        {"include = [1]", "include lists files in quotes"}};
    for (const auto& [content, message] : cases)
        EXPECT_THAT(scenario_with(content).error("s.toml"), HasSubstr(message));
}

TEST(Include, IsReadFirstAndOnceAndItsPathsAreItsOwn) {
    const Scenario scenario =
        Folder()
            .with("base/flag.png", Image(4, 6, red))
            .with("base/game.lua", "return 1")
            .with("base/crate.toml", "object = [{class = 'crate', width = 5, height = 5}]")
            .with("base/game.toml", R"(include = "crate.toml"
            rules = "game.lua"
            seed = 1
            level = "gone.tmx"
            settings.physics = {wind = 1, gravity = 2}
            weapons.axe = {speed = 3, count = 2}
            kinds.flag = {image = "flag.png", body = "static"}
            at = [{tick = 0, do = "join", player = "a"}])")
            .with("s.toml", R"(include = ["base/game.toml", "base/crate.toml"]
            seed = 2
            world = {width = 50, height = 50}
            settings.physics.wind = 5
            weapons.axe.speed = 7
            kinds.flag.body = "dynamic"
            at = [{tick = 0, do = "leave", player = "a"}])")
            .load("s.toml");
    const auto& [level, settings, seed, rules] =
        std::tie(scenario.setup.level, scenario.setup.settings, scenario.setup.seed, scenario.setup.rules);
    EXPECT_EQ(std::tuple(seed, settings.physics.wind, settings.physics.gravity), std::tuple(2U, 5, 2));
    EXPECT_EQ(std::tuple(settings.weapons.back().speed, settings.weapons.back().count), std::tuple(7, 2));
    EXPECT_EQ(std::tuple(level->kinds.at(0).size, level->kinds[0].body),
              std::tuple(Vec2{4, 6}, KindBody::dynamic));
    EXPECT_EQ(level->props.size(), 1U);
    EXPECT_EQ(rules.value().source, "return 1");
    EXPECT_THAT(scenario.commands, ElementsAre(TimedCommand{0, Join{"a"}}, TimedCommand{0, Leave{"a"}}));
}

TEST(Modules, AreThoseThatTheRulesCanNameAndNoOthers) {
    const Scenario scenario =
        scenario_with("rules = 'lua/game.lua'")
            .with(
                "lua/game.lua",
                R"(require "shop.prices"; require("classes." .. name); require("../secret"); require("gone"))")
            .with("lua/shop/prices.lua", "require [[util]]")
            .with("lua/util.lua", "require('shop.prices')")
            .with("lua/classes/scout.lua", "")
            .with("lua/shop/unused.lua", "")
            .with("secret.lua", "")
            .load("s.toml");
    EXPECT_THAT(scenario.setup.rules.value().modules,
                ElementsAre(testing::Key("classes.scout"), testing::Pair("shop.prices", "require [[util]]"),
                            testing::Key("util")));
}

TEST(FilesRead, AreListedEvenIfOneIsMissing) {
    const TemporaryFolder temporary;
    const std::filesystem::path& folder = temporary.path();
    write_file(folder / "s.toml", bytes_of("include = 'a.toml'\nlevel = 'gone.png'"));
    write_file(folder / "a.toml", bytes_of("rules = 'a.lua'"));
    write_file(folder / "a.lua", bytes_of("require 'b'"));
    write_file(folder / "b.lua", {});
    std::vector<std::filesystem::path> files;
    EXPECT_THROW(load_scenario(folder / "s.toml", {.files_read = &files}), InputError);
    EXPECT_THAT(files, ElementsAre(folder / "s.toml", folder / "a.toml", folder / "a.lua", folder / "b.lua",
                                   folder / "gone.png"));
}

TEST(ExtractedLevel, KeepsAllThatItsScenarioDeclared) {
    Folder folder = scenario_with(R"(materials.stone.hardness = 2
        kinds.flag = {image = "tiles.png", body = "dynamic", material = "stone"}
        sprites.shots.bullet.image = "tiles.png"
        display.ammo = "Ammo"
        [[object]]
        class = "platform"
        polyline = [[0, 9], [50, 9]]
        material = "stone"
        [[object]]
        class = "flag"
        y = 9
        [[object]]
        class = "joint"
        y = 9)");
    const Level original = folder.level("s.toml");
    EXPECT_EQ(folder.with("a.rubble-level", text_of(encode_level(original))).level("a.rubble-level"),
              original);
}

}  // namespace
}  // namespace rubble
