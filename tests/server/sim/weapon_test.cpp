#include <limits>

#include "tests/server/sim/play.h"
#include "tests/support/furniture.h"

namespace rubble {
namespace {

TEST(Bullet, BreaksOneTileAndIsSpent) {
    Play play(TestLevel(320, 320).tiles({4, 2, 3, 1}).terrain({100, 90, 200, 50}));
    play.run(60, {Shoot{{10, 80}, {900, 0}}});
    EXPECT_EQ(play.sim.world().breakable_tiles(), 2);
    EXPECT_EQ(play.count(EventType::tile_broken), 1);
    EXPECT_EQ(play.count(EventType::carved), 0);
    EXPECT_TRUE(play.view().projectiles.empty());
}

TEST(Bullet, BreaksTheCellThatItHitFromAnySideAtBordersAndInNegativeCells) {
    struct Case {
        Vec2 from;
        Vec2 velocity;
        Pixel cell;
    };
    // The block of cells from (-3, -3) to (-1, -1) covers -96 to 0.
    for (const Case& shot : std::vector<Case>{{{-200, -64}, {900, 0}, {-3, -2}},
                                              {{-200, -64.01F}, {900, 0}, {-3, -3}},
                                              {{100, -32}, {-900, 0}, {-1, -1}},
                                              {{100, -96}, {-900, 0}, {-1, -3}},
                                              {{-32, -200}, {0, 900}, {-1, -3}},
                                              {{-32.01F, 100}, {0, -900}, {-2, -1}},
                                              {{-160, -160}, {600, 600}, {-3, -3}},
                                              {{64, 64}, {-600, -600}, {-1, -1}}}) {
        Play play(TestLevel(Rect{-320, -320, 640, 640}).tiles({-3, -3, 3, 3}));
        play.run(20, {Shoot{shot.from, shot.velocity}});
        ASSERT_EQ(play.count(EventType::tile_broken), 1);
        EXPECT_EQ(play.events.back().at, shot.cell);
    }
}

TEST(Bullet, PassesThePartOfATileThatItsShapeLeavesOut) {
    TestLevel level = TestLevel(320, 320).tiles({4, 2, 1, 1});
    level.level.tile_kinds[0].shape.fill({0, 0, 32, 16}, false);
    EXPECT_EQ(Play(level).run(30, {Shoot{{10, 70}, {900, 0}}}).count(EventType::tile_broken), 0);
    EXPECT_EQ(Play(level).run(30, {Shoot{{10, 85}, {900, 0}}}).count(EventType::tile_broken), 1);
}

TEST(Bullet, TwoThatReachOneTileInOneTickBreakItOnce) {
    Play play(TestLevel(320, 320).tiles({4, 2, 2, 1}));
    play.run(20, {Shoot{{10, 70}, {900, 0}}, Shoot{{10, 90}, {900, 0}}});
    EXPECT_EQ(play.count(EventType::tile_broken), 1);
    EXPECT_EQ(play.blocks().size(), 36U);
    EXPECT_TRUE(play.view().projectiles.empty());
}

TEST(Bullet, AtTenThousandPixelsASecondHitsAWallOnePixelThick) {
    TestLevel level = TestLevel(640, 320).solid({300, 0, 1, 160}).tiles({15, 0, 1, 10});
    for (int i = 0; i < 160; ++i) level.terrain({300 - i, 160 + i, 1, 1});
    for (int start = 0; start < 160; start += 7) {
        const auto offset = static_cast<float>(start);
        Play play(level);
        play.run(9, {Shoot{{offset, 80}, {10'000, 0}}, Shoot{{offset, 100}, {7000, 7000}}});
        EXPECT_EQ(play.count(EventType::tile_broken), 0);
        EXPECT_TRUE(play.view().projectiles.empty());
    }
}

TEST(Bullet, PassesThroughDebrisAndTakesItsHitPointsFromAnEnemyOnce) {
    TestLevel level = TestLevel(550, 400).terrain({0, 192, 550, 100}).tiles({4, 5, 1, 1});
    level.settings.debris.impulse = 0;
    level.prop({300, 160, 32, 32}, PropClass::enemy);
    Play play(level);
    play.run(30, {Shatter{{4, 5, 1, 1}}}).run(60, {Shoot{{10, 188}, {300, 0}}});
    EXPECT_EQ(play.view().props[0].health, 90);
    EXPECT_EQ(play.count(EventType::hit), 1);
    play.run(60, std::vector<Command>(12, Shoot{{200, 180}, {300, 0}}));
    EXPECT_TRUE(play.view().props.empty());
    EXPECT_EQ(play.count(EventType::death), 1);
}

TEST(Bullet, ThatWaterHasStoppedIsSpentButAShellSinksAndGoesOff) {
    TestLevel level = TestLevel(800, 600).solid({0, 560, 800, 40});
    add_water(level, {100, 410, 600, 150});
    Play play(level);
    play.run(30,
             {Shoot{{150, 480}, {900, 0}, weapon("bullet")}, Shoot{{150, 420}, {200, 0}, weapon("bazooka")}});
    EXPECT_EQ(play.view().projectiles.size(), 2U);
    EXPECT_TRUE(play.run(120).view().projectiles.empty());
    EXPECT_EQ(play.count(EventType::explosion), 1);
}

TEST(Bazooka, HurtsNobodyBehindAWall) {
    Play play(TestLevel(800, 400).solid({0, 300, 800, 100}).solid({400, 100, 20, 200}));
    play.run(20, {join_at(426, 290), Shoot{{380, 290}, {500, 0}, weapon("bazooka")}});
    EXPECT_EQ(play.count(EventType::explosion), 1);
    EXPECT_EQ(play.player().health, 100);
}

TEST(Firing, KeepsToTheReloadTimeEvenWhenSwitchingWeapons) {
    Play play(classic_level());
    EXPECT_EQ(play.run(60, {join_at(100, 190), hold({.fire = true})}).count(EventType::fired), 4);
    play.run(1, {hold({.fire = true, .aim = aim_of_degrees(-60), .weapon = weapon("bazooka")})});
    EXPECT_EQ(play.run(60, {hold({.fire = true})}).count(EventType::fired), 5);
    EXPECT_EQ(play.player().health, 100);
}

TEST(Firing, IgnoresWeaponsThatAreUnknownOrNotSelectable) {
    Play play(classic_level());
    EXPECT_EQ(play.run(1, {join_at(100, 190), hold({.weapon = 200})}).player().weapon, 0);
    EXPECT_EQ(play.run(1, {hold({.weapon = weapon("bomblet")})}).player().weapon, 0);
}

TEST(Firing, CountAndSpreadMakeAFan) {
    TestLevel level = classic_level();
    level.settings.weapons[0].count = 8;
    level.settings.weapons[0].spread = 20;
    Play play(level);
    play.run(2, {join_at(100, 100), hold({.fire = true})});
    ASSERT_EQ(play.view().projectiles.size(), 8U);
    for (const ProjectileView& shot : play.view().projectiles) EXPECT_NEAR(degrees_of(shot.heading), 0, 10);
    EXPECT_NE(play.view().projectiles[0].heading, play.view().projectiles[1].heading);
}

TEST(Bazooka, FallsAndDriftsWithTheWind) {
    TestLevel level = classic_level();
    level.settings.physics.wind = 200;
    Play play(level);
    play.run(120, {Shoot{{100, 200 - 245}, {0, 0}, weapon("bazooka")}});
    ASSERT_EQ(play.count(EventType::carved), 1);
    EXPECT_NEAR(play.events.back().at.x, 200, 1);
}

TEST(Bazooka, HurtsAndThrowsWhatIsNearAndShattersTiles) {
    TestLevel level =
        TestLevel(550, 400).terrain({0, 192, 550, 100}).tiles({8, 6, 1, 1}).tiles({12, 5, 1, 1});
    level.prop({270, 172, 20, 20});
    Play play(level);
    play.run(30, {join_at(225, 182), join_at(50, 182, "far")})
        .run(16, {Shoot{{250, 185}, {0, 600}, weapon("bazooka")}});
    EXPECT_EQ(play.player(0).health, 100 - 26);
    EXPECT_LT(play.centre(0).x, 200);
    EXPECT_GT(play.prop().x, 310);
    EXPECT_EQ(play.player(1).health, 100);
    EXPECT_EQ(play.sim.world().breakable_tiles(), 1);
}

TEST(Grenade, BouncesUntilItsFuseEnds) {
    Play play(classic_level());
    play.run(119, {Shoot{{100, 100}, {100, 0}, weapon("grenade")}});
    ASSERT_EQ(play.view().projectiles.size(), 1U);
    EXPECT_EQ(play.count(EventType::explosion), 0);
    EXPECT_EQ(play.run(1).count(EventType::explosion), 1);
    EXPECT_NEAR(play.events.back().at.y, 199, 2);
    EXPECT_GT(play.events.back().at.x, 160);
}

TEST(ClusterBomb, BurstsIntoBombletsThatEachGoOff) {
    Play play(classic_level());
    play.run(84, {Shoot{{275, 190}, {0, 0}, weapon("cluster")}});
    EXPECT_EQ(play.view().projectiles.size(), 6U);
    EXPECT_EQ(play.run(120).count(EventType::explosion), 7);
}

TEST(Drill, BoresATunnelThatACharacterFitsThrough) {
    Play play(classic_level().terrain({200, 0, 80, 200}));
    play.run(1, {join_at(180, 190), hold({.fire = true, .weapon = weapon("drill")})})
        .run(120, {hold({.move = 1})});
    EXPECT_GT(play.centre().x, 280);
}

TEST(Builder, AddsTerrain) {
    Play play(classic_level());
    play.run(60, {Shoot{{100, 100}, {0, 300}, weapon("builder")}});
    EXPECT_TRUE(play.sim.world().terrain().at({100, 183}));
    EXPECT_EQ(play.count(EventType::explosion), 0);
}

TEST(Commands, OutOfRangeDoNothing) {
    constexpr int huge = std::numeric_limits<int>::max();
    constexpr float nan = std::numeric_limits<float>::quiet_NaN();
    Play play(classic_level().tiles({1, 1, 1, 1}));
    const TickHashes before = play.sim.hashes();
    play.run(2, {Carve{{huge, 0}, 5}, Carve{{100, 300}, huge}, Fill{{0, 0}, -1},
                 Shatter{{huge, huge, huge, huge}}, Shatter{{5, 5, -huge, huge}}, Shoot{{nan, 0}, {}},
                 Shoot{{}, {0, nan}}, Shoot{{}, {}, 200}, Join{""}, Join{"a", Pixel{-huge, 0}}});
    EXPECT_EQ(play.sim.hashes(), before);
}

}  // namespace
}  // namespace rubble
