#include "common/core/polygon.h"
#include "common/core/random.h"
#include "server/content/level/convex_parts.h"
#include "server/content/level/map_object.h"
#include "tests/server/content/fixtures.h"

namespace rubble {
namespace {

float area_of(const std::vector<Polygon>& parts) {
    float area = 0;
    for (const Polygon& part : parts) area += signed_area(part);
    return area;
}

TEST(Object, ARectangleTurnsAboutItsTopLeftCornerAndATileAboutItsBottomLeft) {
    const Level level =
        Folder()
            .with_objects(R"(<object class="solid" x="40" y="10" width="20" height="4" rotation="90"/>
        <object type="terrain" gid="2" x="10" y="50" width="16" height="16" rotation="90"/>)")
            .level();
    Mask solid(level.bounds);
    solid.fill({36, 10, 4, 20}, true);
    EXPECT_EQ(level.solid, solid);
    Mask terrain(level.bounds);
    terrain.fill({22, 50, 4, 8}, true);
    EXPECT_EQ(level.terrain, terrain);
}

TEST(Object, EllipsesCapsulesAndPolygonsCoverTheirArea) {
    const auto pixels = [](std::string_view shape) {
        return static_cast<double>(
            Folder()
                .with_objects(
                    fmt::format(R"(<object class="terrain" width="200" height="100">{}</object>)", shape))
                .level()
                .terrain.count());
    };
    EXPECT_NEAR(pixels("<ellipse/>"), pi * 100 * 50, 100);
    EXPECT_NEAR(pixels("<capsule/>"), pi * 50 * 50 + 100 * 100, 100);
    EXPECT_EQ(pixels(R"(<polygon points="0,0 20,0 20,10 10,10 10,20 0,20"/>)"), 300);
}

TEST(Object, TakesWhatItDoesNotSayFromItsTemplateAndThenItsTile) {
    const Level level =
        Folder()
            .with_tileset(R"(<tile id="0" type="enemy">)" +
                              properties({{"health", "1"}, {"weight", "1.5"}, {"friction", "0"}}) + "</tile>",
                          R"(objectalignment="center")")
            .with("things/ogre.tx",
                  R"(<template><tileset firstgid="5" source="..\tiles.tsx"/><object name="ogre" gid="5">)" +
                      properties({{"health", "2"}, {"weight", "2"}}) + "</object></template>")
            .with_objects(R"(<object template="things/ogre.tx" x="30" y="40">)" +
                          properties({{"health", "3"}}) + "</object>")
            .level();
    const PropDefinition& ogre = level.props.at(0);
    EXPECT_EQ(std::tuple(ogre.name, ogre.kind, ogre.centre),
              std::tuple("ogre", PropClass::enemy, Vec2{30, 40}));
    EXPECT_EQ(std::tuple(ogre.friction, ogre.weight, ogre.health), std::tuple(0, 2, 3));
    EXPECT_EQ(ogre.shape.figures.at(0).origin + ogre.shape.figures.at(0).box_corner, (Vec2{-4, -4}));
}

TEST(Object, OfAnotherClassIsDecorationIfItHasAPictureAndElseDoesNotCollide) {
    const Level level = Folder()
                            .with_objects(R"(<object class="coin" gid="1" y="30"/><object gid="2" y="20"/>
        <object class="Trigger" width="5" height="5"/><object width="5" height="5"><text>hello</text></object>)")
                            .level();
    EXPECT_EQ(level.object_count, 4);
    ASSERT_EQ(level.layers.at(0).figures.size(), 2U);
    EXPECT_EQ(level.layers[0].figures[0].origin.y, 20);
    EXPECT_EQ(level.solid.count() + level.terrain.count(), 0);
}

TEST(Object, WithoutAClassTakesItsLayersRole) {
    EXPECT_EQ(Folder()
                  .with_objects(R"(<object width="5" height="5"/><object><point/></object>)")
                  .load("map.tmx", {.layer_roles = {"things=solid"}})
                  .setup.level->solid.count(),
              25);
}

TEST(Object, APointIsAnEnemyOfOneCellButNoSolid) {
    const Scenario scenario = Folder()
                                  .with_objects(R"(<object class="enemy" x="20" y="30"><point/></object>
        <object id="2" class="solid"><point/></object><object class="solid" width="1" height="1"/><object class="spawn"/>)")
                                  .load();
    EXPECT_EQ(scenario.setup.level->props.at(0).centre, (Vec2{20, 30}));
    EXPECT_EQ(area_of(scenario.setup.level->props[0].shape.parts), 64);
    EXPECT_THAT(scenario.warnings, ElementsAre(HasSubstr("map.tmx:3: object 2: this solid is left out")));
}

TEST(Object, SpawnsAndZonesMoveWithTheirLayer) {
    const Level level =
        Folder()
            .with_map(R"(<objectgroup offsetx="100"><object class="spawn" x="1" y="2"><point/></object>
        <object class="zone" name="goal" width="4" height="6"/>
        <object class="spawn" width="10" height="20">)" +
                      properties({{"team", "2"}}) + "</object></objectgroup>")
            .level();
    EXPECT_THAT(level.spawns, ElementsAre(Spawn{{101, 2}, 0}, Spawn{{105, 10}, 2}));
    EXPECT_THAT(level.zones, ElementsAre(Zone{"goal", box_polygon({100, 0}, {4, 6})}));
}

TEST(Object, ABreakableOneFillsTheCellsThatItCoversWithBricksOfItsColour) {
    const Level level = Folder()
                            .with_objects(R"(<object class="breakable" x="-8" y="8" width="17" height="8">)" +
                                          properties({{"color", "#0000c0"}, {"impulse", "7"}}) + "</object>")
                            .level();
    EXPECT_EQ(level.layers.back().grid, (Rect{-1, 1, 3, 1}));
    EXPECT_THAT(level.layers.back().cells, ElementsAre(1, 1, 1));
    EXPECT_THAT(level.tile_kinds.at(0).overrides, ElementsAre(Override{"debris.impulse", 7}));
    const Color brick = decode_png(level.pictures.at(level.tile_kinds[0].sprite.picture).png).at(1, 1);
    EXPECT_GT(brick.blue, brick.red + 100);
}

TEST(SeesawObject, IsPivotedAtItsCentreUnlessAPropertySaysOtherwise) {
    const Level level =
        Folder()
            .with_objects(R"(<object class="seesaw" x="200" y="300" width="240" height="12"/>
        <object class="seesaw" x="200" y="300" width="240" height="12" rotation="90">)" +
                          properties({{"pivot_x", "-100"}, {"mode", "Rigid"}, {"free", "true"}}) +
                          "</object>")
            .level();
    EXPECT_EQ(level.seesaws.at(0).pivot, (Vec2{320, 306}));
    EXPECT_THAT(level.seesaws[0].shape.parts, ElementsAre(box_polygon({-120, -6}, {240, 12})));
    EXPECT_EQ(level.seesaws.at(1).pivot, (Vec2{194, 320}));
    EXPECT_EQ(level.seesaws[1].mode, SeesawMode::rigid);
    EXPECT_THAT(level.seesaws[1].shape.parts, ElementsAre(box_polygon({-20, -6}, {240, 12})));
}

TEST(SeesawObject, GoesRoundAPolygonAndBackAlongAPolyline) {
    const auto seesaw_on = [](std::string_view line) {
        return Folder()
            .with_objects(
                R"(<object class="seesaw" width="20" height="4">)" +
                properties({{"path", "7"}, {"speed", "9"}}) +
                fmt::format(R"(</object><object id="7" x="50" y="50"><{} points="0,0 30,0 0,40"/></object>)",
                            line))
            .level()
            .seesaws.at(0);
    };
    EXPECT_THAT(seesaw_on("polyline").path, ElementsAre(Vec2{40, 2}, Vec2{10, 42}));
    EXPECT_EQ(seesaw_on("polyline").travel_px_per_s, 9);
    EXPECT_FALSE(seesaw_on("polyline").path_loops);
    EXPECT_TRUE(seesaw_on("polygon").path_loops);
}

TEST(SeesawLayer, IsOneBodyWithoutSeamsBetweenItsTiles) {
    const Level level = Folder()
                            .with_map(R"(<layer name="tray" class="seesaw" width="4" height="3">
        <data encoding="csv">1,0,0,1, 1,1,1,1, 1,1,1,1</data></layer>)")
                            .level();
    const SeesawDefinition& tray = level.seesaws.at(0);
    EXPECT_EQ(tray.pivot, (Vec2{16, 12}));
    EXPECT_EQ(tray.shape.figures.size(), 10U);
    EXPECT_EQ(tray.shape.parts.size(), 3U);
    EXPECT_EQ(area_of(tray.shape.parts), 640);
}

TEST(ConvexParts, AreUsableAndCoverAnySimplePolygon) {
    Random random(1);
    for (int round = 0; round < 200; ++round) {
        Polygon star;
        const int corners = random.integer(4, 60);
        const double nearest = round % 3 == 0 ? 149.9 : 20;
        for (int i = 0; i < corners; ++i) {
            const auto radius = static_cast<float>(random.real(nearest, 150));
            star.push_back(
                Rotation::of_degrees((round % 2 == 0 ? 360.0 : -360.0) * i / corners).apply({radius, 0}));
        }
        const std::vector<Polygon> parts = convex_parts(star).value();
        EXPECT_TRUE(std::ranges::all_of(parts, is_usable_part));
        EXPECT_NEAR(area_of(parts) / std::abs(signed_area(star)), 1, 0.005) << round;
        for (int probe = 0; probe < 20; ++probe) {
            const Vec2 point = Rotation::of_degrees(random.real(0, 360)).apply({probe * 8.0F + 1, 0});
            EXPECT_LE(
                std::ranges::count_if(parts, [&](const Polygon& part) { return contains(part, point); }), 1);
        }
    }
}

TEST(ConvexParts, RepeatedAndInLineCornersDoNotCount) {
    EXPECT_THAT(convex_parts({{0, 0}, {5, 0}, {10, 0}, {10, 0}, {10, 10}, {0, 10}, {0, 0}}).value(),
                ElementsAre(testing::SizeIs(4)));
    EXPECT_THAT(convex_parts({{0, 0}, {5, 0}, {10, 0}}).value(), IsEmpty());
}

}  // namespace
}  // namespace rubble
