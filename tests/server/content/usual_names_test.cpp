#include <fmt/ranges.h>

#include "common/core/polygon.h"
#include "common/protocol/setup_codec.h"
#include "server/content/level/layer_roles.h"
#include "tests/server/content/fixtures.h"

// What the names and the classes of a map made for another engine come to mean.
namespace rubble {
namespace {

std::string layers_named(std::initializer_list<std::string_view> names) {
    std::string layers;
    for (const std::string_view name : names) layers += row_layer(fmt::format(R"(name="{}")", name), "1");
    return layers;
}

std::vector<std::string> roles_in(const std::string& layers, const LoadOptions& options = {}) {
    std::vector<std::string> roles;
    const Scenario scenario = Folder().with_map(layers).load("map.tmx", options);
    for (const Layer& layer : decode_level(encode_level(*scenario.setup.level)).layers) {
        if (layer.kind != LayerKind::generated) roles.emplace_back(role_name_of(layer));
    }
    return roles;
}

std::size_t shapes_drawn(const std::string& layers) {
    std::size_t count = 0;
    for (const Layer& layer : Folder().with_map(layers).level().layers) count += layer.figures.size();
    return count;
}

TEST(UsualNames, GiveRolesWhereAMapNamesNone) {
    EXPECT_THAT(roles_in(layers_named(
                    {"Background", "Ground", "PLATFORMS", "walls_2", "Ladder Layer", "Water", "Foreground"})),
                ElementsAre("decoration", "solid", "solid", "solid", "ladder", "water", "foreground"));
}

TEST(UsualNames, AreOnlyArtBesideACollisionLayer) {
    EXPECT_THAT(roles_in(layers_named({"Ground", "Ladders", "Collisions"})),
                ElementsAre("decoration", "ladder", "solid"));
}

TEST(UsualNames, MeanNothingInAMapThatNamesItsGroundButARolesOwnNameDoes) {
    EXPECT_THAT(roles_in(layers_named({"Walls", "Ladders", "water", "terrain"})),
                ElementsAre("decoration", "decoration", "water", "terrain"));
    EXPECT_THAT(roles_in(layers_named({"Walls"}) +
                         R"(<objectgroup><object class="solid" width="8" height="8"/></objectgroup>)"),
                ElementsAre("decoration", "decoration"));
}

TEST(UsualNames, LeaveTheGroundToAScenarioThatAssignsSome) {
    EXPECT_THAT(roles_in(layers_named({"Walls", "Ladders", "Ground"}), {.layer_roles = {"Ground=terrain"}}),
                ElementsAre("decoration", "ladder", "terrain"));
}

TEST(UsualNames, GiveWayToParallaxAndToWhatPropertiesSay) {
    EXPECT_THAT(roles_in(row_layer(R"(name="Water" parallaxx="0.5")", "1") +
                         row_layer(R"(name="Walls" parallaxx="0.5")", "1") +
                         row_layer(R"(name="Ground")", "1", properties({{"collides", "false"}}))),
                testing::Each("decoration"));
    EXPECT_THAT(roles_in(row_layer(R"(name="Foreground")", "1", properties({{"collides", "true"}}))),
                ElementsAre("solid"));
    const Level level =
        Folder()
            .with_tileset(R"(<tile id="1">)" + properties({{"collides", "true"}}) + "</tile>")
            .with_map(row_layer(R"(name="Ground")", "1,2") + row_layer(R"(name="Foreground")", "1,1,2"))
            .level();
    EXPECT_EQ(level.solid.bounds(), (Rect{8, 0, 16, 8}));
}

TEST(UsualNames, DoNotFillAMapThatIsSeenFromAbove) {
    const std::string cells = fmt::format("{}", fmt::join(std::vector(100, 1), ","));
    EXPECT_THAT(roles_in(R"(<layer name="Ground" width="10" height="10"><data encoding="csv">)" + cells +
                         "</data></layer>"),
                ElementsAre("decoration"));
}

TEST(LayerOfZones, IsCoveredWithRectanglesThatItsTilesShow) {
    const std::string cells =
        R"(width="3" height="3" offsety="4"><data encoding="csv">1,0,1,1,0,1,1,1,1</data></layer>)";
    const Level level =
        Folder()
            .with_map(R"(<layer name="ladder" )" + cells + R"(<layer name="pool" class="water" )" + cells)
            .level();
    std::vector<Rect> ladders;
    for (const Zone& zone : level.zones) {
        if (zone.climb) ladders.push_back(bounds_of(zone.outline));
        EXPECT_EQ(zone.buoyancy > 1 && zone.drag > 0, zone.name == "pool");
        EXPECT_FALSE(zone.drawn);
    }
    EXPECT_THAT(ladders, ElementsAre(Rect{0, 4, 8, 16}, Rect{16, 4, 8, 16}, Rect{0, 20, 24, 8}));
    EXPECT_EQ(level.zones.size(), 6U);
    EXPECT_EQ(level.solid.count(), 0);
}

TEST(LayerOfZones, MayBeObjectsOrAPictureAndTakesItsProperties) {
    const Level level =
        Folder()
            .with_map(
                R"(<objectgroup class="water">)" + properties({{"buoyancy", "4"}}) +
                R"(<object y="60" width="9" height="9"/><object class="Ladder" width="9" height="9"/></objectgroup>
        <imagelayer name="water" offsety="20"><image source="tiles.png"/></imagelayer>)")
            .level();
    ASSERT_EQ(level.zones.size(), 3U);
    EXPECT_TRUE(level.zones[0].buoyancy == 4 && level.zones[0].drawn && level.zones[1].climb);
    EXPECT_EQ(bounds_of(level.zones[2].outline), (Rect{0, 20, 16, 8}));
}

TEST(LayerOfZones, AddsNoWaterWhereAZoneOfItWasDrawn) {
    const Level level = Folder()
                            .with_map(row_layer(R"(name="Water")", "1,0,1") +
                                      R"(<objectgroup><object class="zone" width="8" height="8">)" +
                                      properties({{"buoyancy", "2"}}) + "</object></objectgroup>")
                            .level();
    ASSERT_EQ(level.zones.size(), 2U);
    EXPECT_EQ(bounds_of(level.zones[1].outline), (Rect{16, 0, 8, 8}));
}

TEST(LayerOfZones, StillLoadsPastTheLimitWithAWarning) {
    std::string cells = "1";
    for (int i = 0; i < 1100; ++i) cells += ",0,1";
    const Scenario scenario = Folder().with_map(row_layer(R"(name="Water")", cells)).load();
    EXPECT_EQ(scenario.setup.level->zones.size(), 1024U);
    EXPECT_THAT(scenario.warnings, testing::Contains(HasSubstr(R"(some of layer "Water" is only drawn)")));
}

TEST(CollisionShapes, AreDrawnOnlyWhereTheMapHasNoArtOrTheyHaveAColour) {
    const std::string shapes = R"(<objectgroup name="Collision"><object y="40" width="8" height="8"/>
        <object class="platform" y="20"><polyline points="0,0 9,0"/></object><object y="60" width="8" height="8">)" +
                               properties({{"color", "#123456"}}) + "</object></objectgroup>";
    EXPECT_EQ(shapes_drawn(shapes), 3U);
    EXPECT_EQ(shapes_drawn(layers_named({"Art"}) + shapes), 1U);
    EXPECT_EQ(Folder().with_map(layers_named({"Art"}) + shapes).level().solid.count(), 128);
}

TEST(CollisionShapes, OfAnyLayerLeaveTheTilesThatTheyTraceInViewButCoverABackdrop) {
    const std::string shapes =
        R"(<objectgroup name="solid"><object width="16" height="8"/><object y="40" width="8" height="8"/></objectgroup>)";
    EXPECT_EQ(shapes_drawn(row_layer(R"(name="Art")", "1,1,0,1") + shapes), 1U);
    EXPECT_EQ(shapes_drawn(row_layer(R"(name="Art")", "1,1,1,1,1,1") + shapes), 2U);
}

Folder map_with_classes(std::string_view classes) {
    return Folder()
        .with_objects(R"(<object name="Bob" x="5" y="6"/><object class="Slope" y="40" width="8" height="8"/>
                         <object name="gold" class="Slope" width="8" height="8"/>)")
        .with("s.toml", fmt::format("level = 'map.tmx'\nkinds.coin = {{}}\n[classes]\n{}", classes));
}

TEST(Classes, MakeRubblesOfAMapsClassesAndNamesAndTheNameWins) {
    const Scenario scenario =
        map_with_classes("bob = 'spawn'\nslope = 'Solid'\nGold = 'coin'").load("s.toml");
    const Level& level = *scenario.setup.level;
    EXPECT_THAT(level.spawns, ElementsAre(Spawn{{5, 6}}));
    EXPECT_EQ(level.solid.bounds(), (Rect{0, 40, 8, 8}));
    EXPECT_EQ(level.props.at(0).user_kind, 0U);
    EXPECT_EQ(level.objects.at(1).class_name, "slope");
    EXPECT_THAT(scenario.warnings, IsEmpty());
}

TEST(Classes, NameTheirSlips) {
    EXPECT_THAT(map_with_classes("slope = 'soild'").error("s.toml"),
                AllOf(HasSubstr("s.toml:4"), HasSubstr(R"(did you mean "solid"?)")));
    EXPECT_THAT(
        map_with_classes("slop = 'solid'").load("s.toml").warnings,
        testing::Contains(AllOf(HasSubstr("s.toml:4"), HasSubstr(R"(has the class or the name "slop")"))));
}

}  // namespace
}  // namespace rubble
