#include "tests/server/sim/play.h"
#include "tests/support/furniture.h"

namespace rubble {
namespace {

TEST(Character, WalksBothWaysAtItsWalkSpeed) {
    Play play(classic_level());
    EXPECT_EQ(play.run(60, {join_at(100, 190), hold({.move = 1})}).centre(), (Pixel{220, 190}));
    EXPECT_EQ(play.run(30, {hold({.move = -100})}).centre(), (Pixel{160, 190}));
}

TEST(Character, ShowsItsSpeedInWalkingFallingAndRiding) {
    TestLevel level = classic_level();
    add_lift(level, {300, 100, 100, 10}, {0, -300}, 60);
    Play play(level);
    play.run(30, {join_at(100, 190), hold({.move = -1}), join_at(200, -500, "b"), join_at(350, 90, "c")});
    EXPECT_EQ(play.player(0).velocity_px_per_s, (Pixel{-120, 0}));
    EXPECT_NEAR(play.player(1).velocity_px_per_s.y, 490, 3);
    EXPECT_EQ(play.player(2).velocity_px_per_s, (Pixel{0, -60}));
}

TEST(Character, WalksUpFourPixelsAndIsStoppedByFive) {
    const auto walk_at_step = [](int rise) {
        Play play(classic_level().terrain({150, 200 - rise, 400, rise}));
        return play.run(60, {join_at(100, 190), hold({.move = 1})}).centre();
    };
    EXPECT_EQ(walk_at_step(4), (Pixel{220, 186}));
    EXPECT_EQ(walk_at_step(5), (Pixel{145, 190}));
}

TEST(Character, FollowsASlopeDownWithoutHopping) {
    TestLevel level(550, 700);
    for (int x = 0; x < 300; ++x) level.terrain({x, 50 + 2 * x, 1, 20});
    Play play(level);
    play.run(30, {join_at(20, 40)}).run(1, {hold({.move = 1})});
    for (int tick = 0; tick < 120; ++tick) ASSERT_TRUE(play.run(1).player().state.grounded) << tick;
    EXPECT_GT(play.centre().y, 500);
}

TEST(Character, FallsAtMostTenPixelsATickAndNeverPassesAThinFloor) {
    for (int start = 0; start < 10; ++start) {
        Play play(TestLevel(100, 2100).terrain({0, 2000, 100, 1}));
        play.run(1, {join_at(50, start)});
        int longest = 0;
        for (int tick = 0; tick < 260; ++tick) {
            const int y = play.centre().y;
            longest = std::max(longest, play.run(1).centre().y - y);
        }
        EXPECT_EQ(longest, 10);
        EXPECT_EQ(play.centre().y, 1990);
    }
}

TEST(Character, JumpsFromGroundCratesAndSeesawsButNotFromTheAir) {
    TestLevel level = classic_level();
    level.prop({184, 168, 32, 32});
    level.seesaw({300, 150, 200, 10});
    for (const Pixel start : {Pixel{50, 190}, Pixel{200, 158}, Pixel{400, 140}}) {
        Play play(level);
        play.run(30, {join_at(start.x, start.y)}).run(20, {hold({.jump = true})});
        EXPECT_NEAR(play.centre().y, start.y - 56, 2);
        EXPECT_GT(play.run(10).centre().y, start.y - 50);
    }
}

TEST(Character, PushesACrateAlong) {
    TestLevel level = classic_level();
    level.prop({120, 168, 32, 32});
    Play play(level);
    play.run(120, {join_at(100, 190), hold({.move = 1})});
    EXPECT_GT(play.prop().x, 250);
    EXPECT_NEAR(play.prop().y, 184, 0.5);
    EXPECT_NEAR(static_cast<float>(play.centre().x), play.prop().x - 21, 3);
    EXPECT_EQ(play.centre().y, 190);
}

TEST(Character, StandsStillOnACrate) {
    TestLevel level = classic_level();
    level.prop({120, 168, 32, 32});
    Play play(level);
    play.run(60, {join_at(130, 100)});
    for (int tick = 0; tick < 200; ++tick) ASSERT_EQ(play.run(1).centre(), (Pixel{130, 158}));
    EXPECT_EQ(play.player().state.support, play.view().props[0].id);
}

TEST(Character, IsNeverBlockedByDebris) {
    TestLevel level = TestLevel(550, 400).terrain({0, 192, 550, 100}).tiles({4, 5, 2, 1});
    level.settings.debris.impulse = 0;
    Play play(level);
    play.run(30, {Shatter{{4, 5, 2, 1}}});
    EXPECT_EQ(play.run(90, {join_at(60, 182), hold({.move = 1})}).centre(), (Pixel{240, 182}));
}

TEST(Character, PutInsideASolidMovesToTheNearestFreePlaceWithoutBeingFlung) {
    Play play(classic_level().solid({100, 100, 100, 100}));
    play.run(1, {join_at(190, 190), join_at(400, 260, "b")});
    EXPECT_EQ(play.centre(0), (Pixel{205, 190}));
    EXPECT_EQ(play.centre(1), (Pixel{400, 190}));
    EXPECT_EQ(play.run(30).centre(0), (Pixel{205, 190}));
    EXPECT_EQ(play.centre(1), (Pixel{400, 190}));
}

TEST(Character, IsNotSqueezedThroughAThinFloorByAFallingCrate) {
    TestLevel level = TestLevel(550, 400).terrain({0, 200, 550, 1});
    level.prop({150, 0, 200, 80});
    Play play(level);
    play.run(180, {join_at(250, 190)});
    EXPECT_LE(play.centre().y, 190);
    EXPECT_TRUE(play.stands_free());
    EXPECT_EQ(play.count(EventType::out_of_bounds), 0);
}

TEST(Character, ThatRunsAndJumpsUpAOneWayRampStaysOnIt) {
    TestLevel level = TestLevel(800, 600).solid({0, 560, 800, 40});
    level.settings.character.walk_speed = 200;
    for (int x = 100; x < 800; ++x) add_platform(level, {x, std::max(260, 660 - x), 1, 2});
    for (int tick = 20; tick < 60; tick += 7) {
        Play play(level);
        play.run(tick, {join_at(60, 550), hold({.move = 1})}).run(2, {hold({.move = 1, .jump = true})});
        EXPECT_EQ(play.run(170 - tick, {hold({.move = 1})}).centre().y, 250) << tick;
    }
}

TEST(Character, IsLeftOnAPlatformByASinkingLiftUnlessItPressesDown) {
    TestLevel level(800, 600);
    add_platform(level, {100, 300, 300, 8});
    add_lift(level, {200, 200, 100, 10}, {0, 300}, 60);
    EXPECT_EQ(Play(level).run(200, {join_at(250, 190)}).centre().y, 290);
    EXPECT_EQ(Play(level).run(200, {join_at(250, 190), hold({.climb = 1})}).centre().y, 390);
}

TEST(Character, IsNotPressedThroughAPlatformByAFallingCrate) {
    TestLevel level(550, 400);
    add_platform(level, {0, 200, 550, 2});
    level.prop({150, 0, 200, 80});
    EXPECT_LE(Play(level).run(120, {join_at(250, 190)}).centre().y, 190);
}

TEST(Character, ThatRidesATopplingTowerIsThrownOffAndHardlyHurt) {
    TestLevel level = TestLevel(800, 600).terrain({0, 500, 800, 100}).terrain({380, 300, 40, 200});
    level.settings.terrain.collapse = true;
    Play play(level);
    play.run(20, {join_at(400, 290)}).run(1, {Carve{{412, 480}, 34}});
    while (play.player().state.support == 0 && play.sim.tick() < 30) play.run(1);
    while (play.player().state.support != 0 && play.sim.tick() < 200) play.run(1);
    EXPECT_GT(play.run(1).player().velocity_px_per_s.y, 200);
    EXPECT_GT(play.run(20).player().health, 80);
}

TEST(Joining, IgnoresANameInUseAndReusesTheSlotOfWhoeverLeft) {
    Play play(classic_level());
    play.run(1,
             {Join{"a"}, Join{"b"}, Join{"a"}, Leave{"a"}, Join{"c"}, Leave{"nobody"}, hold({}, "nobody")});
    ASSERT_EQ(play.view().characters.size(), 2U);
    EXPECT_EQ(play.player(0).name, "b");
    EXPECT_EQ(play.player(1).slot, 0);
}

}  // namespace
}  // namespace rubble
