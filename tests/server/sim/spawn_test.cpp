#include "tests/server/sim/play.h"
#include "tests/support/furniture.h"

namespace rubble {
namespace {

Pixel where_a_newcomer_ends(const TestLevel& level) {
    Play play(level);
    EXPECT_EQ(play.run(200, {Join{"a"}}).count(EventType::death), 0);
    return play.centre();
}

TEST(Spawning, ABuriedSpawnLiftsThePlayerToTheSurfaceAndNotOutOfTheBottom) {
    TestLevel level = TestLevel(800, 600).terrain({0, 300, 800, 300});
    level.level.spawns = {{{400, 500}}};
    EXPECT_EQ(where_a_newcomer_ends(level), (Pixel{400, 290}));
}

TEST(Spawning, OverAPitThePlayerStartsOnTheNearestGround) {
    TestLevel level = TestLevel(800, 600).solid({0, 560, 350, 40}).solid({470, 560, 330, 40});
    EXPECT_EQ(where_a_newcomer_ends(level), (Pixel{345, 550}));
    level.level.spawns = {{{450, 500}}};
    EXPECT_EQ(where_a_newcomer_ends(level), (Pixel{470, 550}));
}

TEST(Spawning, APlatformOrASeesawIsGroundEnough) {
    TestLevel level(800, 600);
    add_platform(level, {100, 300, 50, 4});
    EXPECT_EQ(where_a_newcomer_ends(level).y, 290);
    level.seesaw({450, 200, 100, 10});
    EXPECT_EQ(where_a_newcomer_ends(level), (Pixel{500, 190}));
}

TEST(Spawning, WhoeverIsBuiltInGoesUpThoughThePitIsNearer) {
    Play play(TestLevel(800, 600).terrain({300, 500, 200, 2}));
    play.run(1, {join_at(400, 490)}).run(120, {Fill{{400, 460}, 60}});
    EXPECT_EQ(play.count(EventType::death), 0);
    EXPECT_TRUE(play.player().state.grounded);
}

TEST(Spawning, APlayerHoldsTheFirstWeaponThatIsSelectable) {
    TestLevel level = classic_level();
    level.settings.weapons[weapon("bullet")].selectable = false;
    Play play(level);
    play.run(1, {join_at(100, 190), hold({.fire = true})});
    EXPECT_EQ(play.player().weapon, weapon("bazooka"));
    EXPECT_EQ(play.count(EventType::fired), 1);
}

}  // namespace
}  // namespace rubble
