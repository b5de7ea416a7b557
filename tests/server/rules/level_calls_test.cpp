#include "tests/server/rules/ruled_match.h"

namespace rubble {
namespace {

TEST(RulesObjects, ComeWithTheirShapesPropertiesAndEntities) {
    TestLevel yard = rules_yard();
    yard.level.objects = {
        {.id = 7,
         .name = "chest",
         .class_name = "crate",
         .layer = "things",
         .position = {500, 280},
         .size = {20, 10},
         .properties = {{"gold", 3.0}, {"locked", true}, {"loot.1", "key"}},
         .prop = 0},
        {.class_name = "route", .shape = ObjectShape::polyline, .points = {{1, 2}, {3, 4}}}};
    RuledMatch match(R"(function rubble.on_start()
        local chest = rubble.objects("Crate")[1]
        show(chest)
        show(#rubble.objects(), #rubble.objects("crate"), rubble.objects("none"), rubble.objects("route")[1].points)
        print(chest.properties.gold, chest.x)
    end)",
                     yard);
    EXPECT_THAT(match.play(),
                ElementsAre("{class=crate entity=2 height=10 id=7 layer=things name=chest properties={gold=3 "
                            "locked=true loot.1=key} rotation=0 shape=rectangle width=20 x=500 y=280}",
                            "2 1 {} {1={x=1 y=2} 2={x=3 y=4}}", "3 500"));
    EXPECT_THAT(match.play({Restart{}})[0], HasSubstr("entity=4"));
}

TEST(RulesGround, IsSolidWhereTerrainSolidsAndTilesAre) {
    EXPECT_THAT(AfterRunning(R"(local at = rubble.solid_at
                                print(at(10, 300), at(10, 299.9), at(610, 10), at(40, 40), at(510, 290), at(-1e5, 1e5)))")
                    .lines,
                ElementsAre("true false true true false false"));
}

TEST(RulesGround, PolygonsAreCarvedAndFilledAtOnceInOneEditEach) {
    const AfterRunning match(R"(
        print(rubble.carve_polygon{{300, 300}, {340, 300}, {340, 310}, {300, 310}}, rubble.solid_at(320, 305))
        print(rubble.carve_polygon{300, 300, 340, 300, 340, 310, 300, 310})
        print(rubble.fill_polygon({{x = 10, y = 100}, {x = 20, y = 100}, {x = 20, y = 110}, {x = 10, y = 110}}, "#ff8000"),
              rubble.solid_at(15, 105)))");
    EXPECT_THAT(match.lines, ElementsAre("true false", "false", "true true"));
    EXPECT_EQ(match.simulation.world().terrain_pixels(), 64'000 - 400 + 100);
    EXPECT_EQ(match.simulation.edits().size(), 2U);
}

TEST(RulesGround, AColourIsTextOrANumber) {
    const auto painted = [](const std::string& color) {
        return AfterRunning("rubble.fill_polygon({0, 100, 9, 100, 9, 109}, " + color + ")")
            .simulation.world()
            .paint()
            .checksum();
    };
    EXPECT_EQ(painted("'#ff8000'"), painted("0xFF8000"));
    EXPECT_EQ(painted("'#ff8000'"), painted("'#80FF8000'"));
    EXPECT_NE(painted("'#ff8000'"), painted("'#0080ff'"));
    EXPECT_NE(painted("'#ff8000'"), painted("nil"));
}

TEST(RulesGround, ALargeCaveTakesAFewDozenEditsInOneTick) {
    RuledMatch match(R"(function rubble.on_start()
        rubble.fill_polygon({0, 0, 2048, 0, 2048, 1024, 0, 1024}, "#6b4a2b")
        for cave = 0, 47 do
            local x, y, points = 128 + cave % 8 * 256, 85 + cave // 8 * 170, {}
            for i = 1, 48 do
                local angle, radius = i * math.pi / 24, 70 + 30 * math.random()
                points[i] = {x = x + 1.4 * radius * math.cos(angle), y = y + radius * math.sin(angle)}
            end
            rubble.carve_polygon(points)
        end
    end)",
                     TestLevel(2048, 1024));
    EXPECT_THAT(match.play(), IsEmpty());
    EXPECT_EQ(match.simulation.edits().size(), 49U);
    EXPECT_FALSE(match.simulation.world().terrain().at({128, 85}));
    EXPECT_TRUE(match.simulation.world().terrain().at({256, 170}));
}

TEST(RulesTiles, AreReadAndSetByTiledsNumber) {
    TestLevel yard = rules_yard();
    yard.level.tile_kinds[0].gid = 17;
    const AfterRunning match(R"(
        print(rubble.tile(1, 1), rubble.tile(1, 1, "tiles"), rubble.tile(5, 1), rubble.tile(-9, 999))
        print(rubble.set_tile(5, 1, 17), rubble.set_tile(5, 1, 17), rubble.tile(5, 1), rubble.solid_at(170, 40))
        print(rubble.set_tile(1, 1, nil), rubble.set_tile(2, 1, 0, "tiles"), rubble.tile(1, 1), rubble.set_tile(-9, 1, 17))
        print(rubble.shatter(5, 1), rubble.tile(5, 1)))",
                             yard);
    EXPECT_THAT(match.lines,
                ElementsAre("17 17 nil nil", "true false 17 true", "true true nil false", "1 nil"));
    EXPECT_EQ(match.simulation.world().breakable_tiles(), 1);
}

TEST(RulesTiles, OneThatNoTilesetNumbersCanStillBeCopied) {
    EXPECT_THAT(AfterRunning("print(rubble.tile(1, 1), rubble.set_tile(5, 5, rubble.tile(1, 1)))").lines,
                ElementsAre("1 true"));
}

TEST(RulesGround, ABadArgumentSaysWhatWasExpected) {
    expect_errors({
        {"carve_polygon({0, 0, 1, 1})", "a polygon has 3 to 1024 points, not 2"},
        {"carve_polygon({0, 0, 1, 1, 2})", "the last point has no y"},
        {"carve_polygon({{0}, {1, 1}, {2, 0}})", "a point must be {x = 1, y = 2} or {1, 2}"},
        {"carve_polygon({{0, 0/0}})", "y must be a number from -100000 to 100000, not nan"},
        {"carve_polygon(5)", "points must be a list, not 5"},
        {"fill_polygon({0, 0, 9, 0, 9, 9}, '#12345g')", R"(color must be like "#8b5a2b", not "#12345g")"},
        {"tile(1, 1, 'roof')", R"(layer must be "tiles", not "roof")"},
        {"set_tile(1, 1, 99)", R"(the level has no tile 99 for the layer "tiles")"},
    });
}

}  // namespace
}  // namespace rubble
