#include "common/protocol/setup_codec.h"
#include "tests/server/content/fixtures.h"

namespace rubble {
namespace {

std::string scenario_error(std::string_view content) {
    return scenario_with(content).error("s.toml");
}

TEST(Scenario, TheClassicSceneHas110000PixelsOfGreenGround) {
    const Scenario scenario = Folder()
                                  .with("s.toml", R"(
        seed = 7
        ticks = 240
        world = {width = 550, height = 400}
        object = [{class = "terrain", color = "#00FF00", x = 0, y = 200, width = 550, height = 200}, {class = "spawn"}]
    )")
                                  .load("s.toml");
    const Level& level = *scenario.setup.level;
    EXPECT_EQ(level.terrain.count(), 110'000);
    EXPECT_EQ(level.layers.at(0).figures.at(0).color, (Color{0, 255, 0, 255}));
    EXPECT_TRUE(scenario.seeded);
    EXPECT_EQ(scenario.setup.seed, 7U);
    EXPECT_EQ(scenario.ticks, 240U);
    EXPECT_THAT(scenario.warnings, IsEmpty());
}

TEST(Scenario, WithoutASeedItIsNotSeeded) {
    const Scenario scenario = scenario_with("").load("s.toml");
    EXPECT_FALSE(scenario.seeded);
    EXPECT_EQ(scenario.setup.seed, 0U);
    EXPECT_EQ(scenario.ticks, std::nullopt);
}

TEST(Scenario, CommandsGoByTickAndAnInputHoldsUntilChanged) {
    const Scenario scenario = scenario_with(R"(at = [
        {tick = 9, do = "input", player = "a", fire = true},
        {tick = 5, do = "input", player = "a", move = -1, aim = 90, weapon = "bazooka"},
        {tick = 0, do = "join", player = "a", team = 2},
        {tick = 9, do = "leave", player = "a"},
        {tick = 9, do = "join", player = "a", x = 3, y = 4},
        {tick = 10, do = "input", player = "a", jump = true}])")
                                  .load("s.toml");
    EXPECT_THAT(
        scenario.commands,
        ElementsAre(TimedCommand{0, Join{"a", {}, 2}},
                    TimedCommand{5, SetInput{"a", {.move = -1, .aim = 16384, .weapon = 1}}},
                    TimedCommand{9, SetInput{"a", {.move = -1, .fire = true, .aim = 16384, .weapon = 1}}},
                    TimedCommand{9, Leave{"a"}}, TimedCommand{9, Join{"a", Pixel{3, 4}}},
                    TimedCommand{10, SetInput{"a", {.jump = true}}}));
}

TEST(Scenario, CommandsAndSignalsKeepTheirArgumentsNamesAndTypes) {
    const Scenario scenario = scenario_with(R"(
        [[at]]
        tick = 1
        do = "command"
        player = "ann"
        name = "buy"
        args = {Item = "rope", count = 2, at = [1.5, true]}
        [[at]]
        tick = 2
        do = "signal"
        name = "bonus"
        [at.args]
        points = 5
        [[at]]
        tick = 3
        do = "input"
        player = "ann"
        climb = -1)")
                                  .load("s.toml");
    EXPECT_THAT(scenario.commands,
                ElementsAre(TimedCommand{1, PlayerCommand{"ann", "buy",
                                                          R"({"Item":"rope","at":[1.5,true],"count":2})"}},
                            TimedCommand{2, Signal{"bonus", R"({"points":5})"}},
                            TimedCommand{3, SetInput{"ann", {.climb = -1}}}));
}

TEST(Scenario, AHeadingInATextOrACommentStartsNoEntry) {
    const Scenario scenario =
        scenario_with(
            "[[ at ]] # it's \"[[at]]\ntick = 1\ndo = 'join'\n# [[at]]\nplayer = '''\n[[at]]''''\n"
            "[settings]\nphysics.wind = 3\n  [[at]]\ntick = 0\ndo = \"restart\"")
            .load("s.toml");
    EXPECT_THAT(scenario.commands, ElementsAre(TimedCommand{0, Restart{}}, TimedCommand{1, Join{"[[at]]'"}}));
    EXPECT_EQ(scenario.setup.settings.physics.wind, 3);
}

TEST(Scenario, AnExpectationKeepsItsValuesTypeAndItsLine) {
    const auto expectations = scenario_with(R"(at = [
        {tick = 1, do = "expect", path = "a", value = 5, tolerance = 0.5},
        {tick = 1, do = "expect", path = "b", value = "5"},
        {tick = 1, do = "expect", path = "c", value = true}])")
                                  .load("s.toml")
                                  .expectations;
    ASSERT_EQ(expectations.size(), 3U);
    EXPECT_EQ(expectations[0].value, PublishedValue(5.0));
    EXPECT_EQ(expectations[0].tolerance, 0.5);
    EXPECT_EQ(expectations[0].origin, "s.toml:4");
    EXPECT_EQ(expectations[1].value, PublishedValue(std::string("5")));
    EXPECT_EQ(expectations[2].value, PublishedValue(true));
}

TEST(Scenario, CommandsThatCannotApplyAreWarnedOf) {
    const Scenario scenario = scenario_with(R"(ticks = 10
        at = [{tick = 1, do = "input", player = "ghost"},
              {tick = 10, do = "restart"}])")
                                  .load("s.toml");
    EXPECT_THAT(scenario.warnings, ElementsAre(HasSubstr("s.toml:4: no player \"ghost\" has joined"),
                                               HasSubstr("s.toml:5: the match ends at tick 10")));
    EXPECT_THAT(scenario_error("ticks = 10\nat = [{tick = 11, do = 'expect', path = 'tick', value = 11}]"),
                HasSubstr("would never be checked"));
}

TEST(Scenario, NewWeaponsKeepTheFilesOrderAndTheCommandLineWins) {
    const Settings settings = scenario_with(
                                  "[settings.debris]\nblocks_per_side = 4\nimpulse = 5\n"
                                  "[weapons.zapper]\nspeed = 5\n[weapons.axe]\n[weapons.bullet]\ncount = 3")
                                  .load("s.toml", {.settings = {"debris.impulse=1", "debris.impulse=2"}})
                                  .setup.settings;
    EXPECT_EQ(settings.debris.blocks_per_side, 4);
    EXPECT_EQ(settings.debris.impulse, 2);
    EXPECT_EQ(settings.weapons.front().count, 3);
    EXPECT_EQ(settings.weapons.end()[-2].name, "zapper");
    EXPECT_EQ(settings.weapons.back(), Weapon("axe"));
}

TEST(Scenario, RulesAndServerDefaultsArePassedOn) {
    const Scenario scenario =
        scenario_with("rules = 'lua/game.lua'\n[server]\nlisten = '[::]:1'\njson = true\nrooms = 3")
            .with("lua/game.lua", "\xEF\xBB\xBFreturn 1")
            .load("s.toml");
    EXPECT_EQ(scenario.setup.rules, (Script{"game.lua", "return 1"}));
    EXPECT_EQ(scenario.server,
              (decltype(scenario.server){{"json", "true"}, {"listen", "[::]:1"}, {"rooms", "3"}}));
}

TEST(Scenario, AsPeopleSaveAndTypeItGivesTheSame) {
    Folder folder;
    folder.with("maps/a.png", Image(8, 8, red));
    const Scenario clean = folder
                               .with("s.toml",
                                     "level = 'maps/a.png'\nseed = 3\n[[at]]\ntick = 30\ndo = 'carve'\nx = "
                                     "1\ny = 2\nradius = 30\n")
                               .load("s.toml");
    const Scenario typed =
        folder
            .with("S.TOML",
                  "\xEF\xBB\xBFLevel = '.\\maps\\a.png'\r\nSEED = 3.0\r\n[[At]]\r\nTick = 30.0\r\n"
                  "do = ' Carve'\r\nX = +1\r\ny = '2'\r\nradius = 3e1")
            .load("S.TOML");
    EXPECT_EQ(typed.commands, clean.commands);
    EXPECT_EQ(typed.setup.seed, clean.setup.seed);
    EXPECT_EQ(*typed.setup.level, *clean.setup.level);
}

TEST(Scenario, MistakesAreNamedWithTheirLineAndARemedy) {
    const std::pair<std::string, std::string> cases[] = {
        {"tiks = 3", R"(s.toml:3: unknown key "tiks"; did you mean "ticks"?)"},
        {"seed = -1", "s.toml:3: seed must be a whole number"},
        {"seed = 1\nSeed = 2", R"(s.toml:4: "Seed" is given twice)"},
        {"level = 'a.png'", "give `level` or [world], not both"},
        {"rules = \"lua\\game.lua\"", "part a path's folders with /"},
        {"rules = \"lua\\rules.lua\"", "holds a control character"},
        {"rules = 'C:\\game.lua'", "make it relative"},
        {"[settings.debris]\nblocks_per_side = 5",
         "s.toml:4: [settings]: debris.blocks_per_side must be 2, 4, 6, 8 or 10"},
        {"[settings.debris]\nlifetme = 5", R"(did you mean "debris.lifetime"?)"},
        {"[weapons.a]\nfragments = 2\nfragment = 'a'", "never end"},
        {"[layers]\nGround = 'solid'", "s.toml:4: [layers]: this level has no layers"},
        {"[at]\ntick = 1", "under [[at]], in double brackets"},
        {"[[at]]\ntick = 1.5", "s.toml:4: tick must be a whole number"},
        {"[[at]]\ntick = 1\ndo = 'carv'", R"(did you mean "carve"?)"},
        {"[[at]]\ntick = 1\ndo = 'carve'\nx = 1\ny = 1", R"(s.toml:3: "radius" is missing)"},
        {"[[at]]\ntick = 1\ndo = 'carve'\nx = nan\ny = 1\nradius = 1", "s.toml:6: x must be a whole number"},
        {"[[at]]\ntick = 1\ndo = 'input'\nplayer = 'a'\nweapon = 'bazoka'", R"(did you mean "bazooka"?)"},
        {"rules = ['a.lua', 'b.lua']",
         "s.toml:3: rules names one file, not a list; that file can load others"},
        {"rules = true", "rules must be a file's name in quotes"},
        {"rules = 'a.toml'", "rules must name a Lua file"},
        {"seed = [1]", "seed takes one value, not a list"},
        {"[settings]\nphysics.wind = [1, 2]", "physics.wind takes one value, not a list"},
        {"[[object]]\npolygon = [1, 2]", "polygon must be a list of points"},
        {"[[at]]\ntick = 1\ndo = 'signal'\nname = 'a b'", "s.toml:6: the name \"a b\" must have"},
        {"[[at]]\ntick = 1\ndo = 'signal'\nname = 'a'\nargs = [1]", "s.toml:7: args must be a table"},
        {"[[at]]\ntick = 1\ndo = 'signal'\nname = 'a'\nargs = {a = nan}", "must be finite"},
        {"[[at]]\ntick = 1\ndo = 'signal'\nname = 'a'\nargs.a.b.c.d.e = 1", "nested more than 4 deep"},
        {"[[object]]\nclass = 'crat'", R"(did you mean "crate"?)"},
        {"[[object]]\nclass = 'crate'\nhealth = 3", R"(s.toml:5: [[object]]: unknown key "health")"},
        {"[[object]]\nclass = 'crate'", "this crate needs an area"},
        {"[[object]]\nclass = 'solid'\nwidth = 1\nheight = 1\ncolor = 'red'", "must be a colour such as"},
        {"[[object]]\nclass = 'solid'\nwidth = 90000\nheight = 1", "the level would be 90000 x 200 px"},
        {"a = " + std::string(100'000, '['), "s.toml:3: nested more than 32 deep"},
        {fmt::format("{} = 1", fmt::join(std::vector<std::string>(100'000, "'=,'"), ".")),
         "nested more than 32 deep"},
        {"a = [" + std::string(200'001, ','), "more than 200000 values"},
        {"[[at]]\ntick = 1\ndo = 'restart'\n[[at]]\n\ntick = = 1", "s.toml:8: not valid TOML"},
        {"[[at]]\ntick = 1\ndo = 'restart'\n[[object]]\nx = = 1", "s.toml:7: not valid TOML"}};
    for (const auto& [content, message] : cases) EXPECT_THAT(scenario_error(content), HasSubstr(message));
    EXPECT_THAT(Folder().with("s.toml", std::string_view("\xFF\xFEs\0e\0", 6)).error("s.toml"),
                HasSubstr("save it as UTF-8"));
    EXPECT_THAT(
        Folder().with("s.toml", "level = 'x.toml'").with("x.toml", "").error("s.toml"),
        HasSubstr(
            R"(s.toml:1: "x.toml" is a scenario, not a level; to build on it, write include = ["x.toml"])"));
    EXPECT_THAT(scenario_error("[[object]]\nclass = 'pickup'"), testing::Not(HasSubstr("did you mean")));
    EXPECT_THAT(Folder().with("s.toml", "").error("s.toml"), HasSubstr("it names no level"));
    EXPECT_THAT(scenario_with("").error("s.toml", {.settings = {"debris.impulse"}}), HasSubstr("KEY=VALUE"));
}

TEST(Scenario, ObjectsHaveTheShapesAndPropertiesOfThoseInTiled) {
    const Level level = scenario_with(R"(
        [[object]]
        class = "seesaw"
        polygon = [[0, 0], [100, 0], [50, 20]]
        path = "rail"
        seesaw.max_angle = 10
        sensitivity = 0.5
        [[object]]
        name = "rail"
        polyline = [[0, 0], [0, 30.5]]
        [[object]]
        class = "terrain"
        image = "tiles.png"
        x = 10
        y = 20)")
                            .level("s.toml");
    EXPECT_THAT(level.seesaws.at(0).path, ElementsAre(Vec2{50, 40.5}));
    EXPECT_THAT(level.seesaws.at(0).overrides,
                ElementsAre(Override{"seesaw.sensitivity", 0.5}, Override{"seesaw.max_angle", 10}));
    EXPECT_EQ(level.terrain.count(), 72);
    EXPECT_TRUE(level.terrain.at({10, 20}));
    EXPECT_EQ(level.object_count, 5);
}

TEST(Scenario, AnExtractedLevelIsReadUnchangedAndCanTakeMoreObjects) {
    const Level original = *builtin_scenario().setup.level;
    Folder folder;
    folder.with("a.rubble-level", text_of(encode_level(original)));
    EXPECT_EQ(folder.with("s.toml", "level = 'a.rubble-level'").level("s.toml"), original);

    folder.with("s.toml",
                "level = 'a.rubble-level'\nobject = [{class = 'terrain', x = -70, width = 5, height = 2}]");
    EXPECT_EQ(folder.level("s.toml").terrain.count(), original.terrain.count() + 10);
}

TEST(Timeline, RefusesAJoinPastTheMostPlayersUnlessOneHasLeft) {
    std::string full;
    for (int i = 0; i < 128; ++i) full += fmt::format("[[at]]\ntick = 0\ndo = 'join'\nplayer = 'p{}'\n", i);
    const std::string late = "[[at]]\ntick = 5\ndo = 'join'\nplayer = 'late'\n";
    EXPECT_THAT(
        scenario_with(full + late).error("s.toml"),
        AllOf(HasSubstr("s.toml:515"), HasSubstr(R"("late" cannot join at tick 5)"), HasSubstr("128")));
    EXPECT_EQ(scenario_with(full + late + "[[at]]\ntick = 4\ndo = 'leave'\nplayer = 'p7'").error("s.toml"),
              "it was accepted");
}

TEST(Scenario, KeepsEveryBitOfAWideIntegerInAnExpectationAndAProperty) {
    const Scenario scenario =
        scenario_with(
            "at = [{tick = 0, do = 'expect', path = 'values.id', value = 9007199254740993}]\n"
            "[[object]]\nclass = 'spawn'\nproperties = {id = -9007199254740993}")
            .load("s.toml");
    EXPECT_EQ(integer_of(scenario.expectations.at(0).value), 9007199254740993);
    const Level stored = decode_level(encode_level(*scenario.setup.level));
    EXPECT_EQ(integer_of(stored.objects.at(0).properties.at(0).value), -9007199254740993);
}

}  // namespace
}  // namespace rubble
