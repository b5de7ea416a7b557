#include "common/core/polygon.h"
#include "tests/server/content/fixtures.h"

namespace rubble {
namespace {

/// The first release extracted this sample. It must never be written again.
TEST(LevelFile, OfTheFirstReleaseOpensWhole) {
    const Scenario scenario =
        load_scenario(RUBBLE_SOURCE_DIR "/tests/server/content/samples/version-1.rubble-level");
    const Level& level = *scenario.setup.level;
    EXPECT_THAT(scenario.warnings, IsEmpty());
    EXPECT_EQ(std::tuple(level.bounds, level.tile_width), std::tuple(Rect{0, 0, 200, 100}, 10));
    EXPECT_EQ(std::tuple(level.terrain.count(), level.solid.count()), std::tuple(2'000, 1'000));
    EXPECT_THAT(level.layers.at(2).cells, ElementsAre(1, 1));
    EXPECT_THAT(level.tile_kinds.at(0).overrides, ElementsAre(Override{"debris.impulse", 7}));
    EXPECT_EQ(decode_png(level.pictures.at(0).png).width, 10);
    const SeesawDefinition& lift = level.seesaws.at(0);
    EXPECT_EQ(std::tuple(lift.name, lift.pivot, lift.path, lift.hits_ground),
              std::tuple("lift", Vec2{120, 42}, Polygon{{120, 12}}, false));
    const PropDefinition& ogre = level.props.at(0);
    EXPECT_EQ(std::tuple(ogre.kind, ogre.centre, ogre.weight, ogre.health),
              std::tuple(PropClass::enemy, Vec2{55, 75}, 2, 40));
    EXPECT_EQ(level.kind_of(ogre), nullptr);
    EXPECT_THAT(level.spawns, ElementsAre(Spawn{{20, 60}, 2}));
    EXPECT_THAT(level.zones, ElementsAre(Zone{"goal", box_polygon({180, 0}, {20, 30})}));
}

}  // namespace
}  // namespace rubble
