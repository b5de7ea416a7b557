#include "tests/server/sim/play.h"

namespace rubble {
namespace {

/// A player, and beyond them a crate, right of a wall. A grenade goes off on its left.
Play blast_beside_wall(bool shelter, int wall_height) {
    TestLevel level =
        TestLevel(550, 400).solid({0, 200, 550, 20}).solid({200, 200 - wall_height, 2, wall_height});
    level.prop({216, 190, 10, 10});
    level.settings.match.shelter = shelter;
    level.settings.weapons[weapon("grenade")].fuse = 0.1;
    Play play(level);
    play.run(20, {join_at(208, 190), Shoot{{190, 195}, {}, weapon("grenade")}});
    return play;
}

TEST(Shelter, AWallStopsTheHarmAndTheKnockback) {
    const Play sheltered = blast_beside_wall(true, 60);
    EXPECT_EQ(sheltered.count(EventType::explosion), 1);
    EXPECT_EQ(sheltered.player().health, 100);
    EXPECT_EQ(sheltered.centre(), (Pixel{208, 190}));
    EXPECT_NEAR(sheltered.prop().x, 221, 0.1);
    const Play exposed = blast_beside_wall(false, 60);
    EXPECT_LT(exposed.player().health, 100);
    EXPECT_GT(exposed.prop().x, 230);
}

TEST(Shelter, AWallThatLeavesTheHeadInSightGivesNone) {
    EXPECT_EQ(blast_beside_wall(true, 6).player().health, blast_beside_wall(false, 6).player().health);
}

TEST(Hitscan, ArrivesInTheTickThatItIsFiredAndStopsAtWalls) {
    TestLevel level = TestLevel(5000, 400).solid({0, 200, 5000, 20}).solid({50, 100, 1, 100});
    level.settings.weapons[0].hitscan = true;
    level.settings.weapons[0].gravity = 1;
    Play play(level);
    play.run(1, {join_at(100, 190), join_at(4900, 190, "b"), join_at(20, 190, "c"), hold({.fire = true})});
    EXPECT_EQ(play.player(1).health, 90);
    EXPECT_TRUE(play.view().projectiles.empty());
    play.run(15, {hold({.fire = true, .aim = aim_of_degrees(180)})});
    EXPECT_EQ(play.player(2).health, 100);
    EXPECT_EQ(play.events.back().type, EventType::beam);
    EXPECT_EQ(play.events.back().at, (Pixel{51, 190}));
}

}  // namespace
}  // namespace rubble
