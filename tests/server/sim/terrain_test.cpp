#include "tests/server/sim/play.h"

namespace rubble {
namespace {

TEST(ClassicScene, TheCharacterFallsAndRestsOnTheGround) {
    Play play(classic_level());
    EXPECT_EQ(play.sim.world().terrain_pixels(), 110'000);
    play.run(120, {join_at(250, 0)});
    EXPECT_EQ(play.centre(), (Pixel{250, 190}));
    EXPECT_TRUE(play.player().state.grounded);
}

TEST(ClassicScene, ItDropsIntoACrater) {
    Play play(classic_level());
    play.run(120, {join_at(250, 0)}).run(120, {Carve{{250, 200}, 30}});
    EXPECT_EQ(play.sim.world().terrain_pixels(), 108'559);
    EXPECT_EQ(play.centre(), (Pixel{250, 220}));
    EXPECT_EQ(play.count(EventType::carved), 1);
}

TEST(ClassicScene, ItRestsOnAPillarNarrowerThanItself) {
    Play play(classic_level().terrain({246, 150, 9, 50}));
    EXPECT_EQ(play.run(120, {join_at(250, 0)}).centre(), (Pixel{250, 140}));
}

TEST(ClassicScene, WithNoGroundItLeavesTheWorldAndRespawnsBesideThePit) {
    Play play(classic_level());
    play.run(120, {join_at(250, 0)}).run(1, {Carve{{250, 300}, 110}});
    while (play.count(EventType::out_of_bounds) == 0 && play.sim.tick() < 600) play.run(1);
    EXPECT_FALSE(play.player().alive);
    play.run(60);
    EXPECT_TRUE(play.player().alive);
    EXPECT_EQ(play.count(EventType::spawned), 2);
    EXPECT_EQ(play.run(120).centre(), (Pixel{300, 190}));
}

TEST(Click, CarvesTheClickRadiusAtTheReloadRate) {
    Play play(classic_level());
    play.run(60, {join_at(50, 190)}).run(1, {hold({.carve = true, .target = {250, 300}})});
    EXPECT_EQ(play.sim.world().terrain_pixels(), 110'000 - 2'821);
    play.run(14, {hold({.carve = true, .target = {350, 300}})});
    EXPECT_EQ(play.count(EventType::carved), 1);
    EXPECT_EQ(play.run(1).count(EventType::carved), 2);
}

TEST(Click, BeyondReachCarvesAtTheLimitOfReach) {
    TestLevel level = classic_level();
    level.settings.terrain.click_reach = 100;
    Play play(level);
    play.run(1, {join_at(50, 190), hold({.carve = true, .target = {50, 9000}})});
    EXPECT_EQ(play.events.back().at, (Pixel{50, 290}));
}

TEST(Carving, NeverRemovesSolidsOrTiles) {
    Play play(TestLevel(320, 320).solid({0, 100, 100, 100}).tiles({4, 4, 2, 2}));
    play.run(1, {Carve{{120, 140}, 200}});
    EXPECT_EQ(play.sim.world().blocked().count(), 100 * 100 + 64 * 64);
    EXPECT_TRUE(play.sim.edits().empty());
}

TEST(Crates, RestWhereTheirPictureTouchesTheGround) {
    TestLevel level = classic_level();
    level.prop({64, 100, 32, 32});
    EXPECT_NEAR(Play(level).run(180).prop().y, 184, 0.2);
}

TEST(Crates, FallAtOnceWhenTheGroundIsCarvedFromUnderThemAsleep) {
    TestLevel level = classic_level();
    level.prop({64, 168, 32, 32});
    Play play(level);
    play.run(180).run(6, {Carve{{80, 200}, 50}});
    EXPECT_GT(play.prop().y, 187);
}

TEST(Crates, FallAtOnceWhenTheTileUnderThemShatters) {
    TestLevel level = TestLevel(320, 320).tiles({2, 5, 1, 1});
    level.settings.debris.impulse = 0;
    level.prop({70, 140, 20, 20});
    Play play(level);
    play.run(180).run(6, {Shatter{{2, 5, 1, 1}}});
    EXPECT_GT(play.prop().y, 153);
}

TEST(Crates, StayPutWhenTheirChunkIsCarvedElsewhere) {
    for (const int settling_ticks : {20, 200}) {
        for (const int slope : {0, 5}) {
            TestLevel level = classic_level();
            for (int x = 0; x < 550 && slope > 0; x += slope) level.terrain({x, 200 - x / slope, slope, 200});
            level.prop({66, slope > 0 ? 167 : 184, 16, 16});
            Play play(level);
            const Vec2 before = play.run(settling_ticks + slope * 4).prop();
            play.run(120, {Carve{{118, 190}, 14}});
            EXPECT_EQ(play.count(EventType::carved), 1);
            EXPECT_LT(length(play.prop() - before), 0.1) << "slope " << slope << " after " << settling_ticks;
        }
    }
}

TEST(Crates, SlideOverTileSeamsAndChunkBordersWithoutSnaggingOrHopping) {
    for (int start = 0; start < 20; ++start) {
        TestLevel level = TestLevel(1280, 320).tiles({0, 6, 20, 1}).terrain({640, 192, 640, 32});
        level.settings.weapons[0].knockback = 300 + 20 * start;
        level.prop({40 + start, 172, 20, 20}).friction = 0;
        Play play(level);
        play.run(30).run(10, {Shoot{{10, 182}, {900, 0}}});
        const float first_x = play.prop().x;
        const float stride = play.run(1).prop().x - first_x;
        while (play.prop().x < 1200 && play.sim.tick() < 400) {
            const float x = play.prop().x;
            ASSERT_NEAR(play.run(1).prop().x - x, stride, 0.05) << "at x = " << x;
            ASSERT_NEAR(play.prop().y, 182, 0.25) << "at x = " << x;
        }
        EXPECT_GE(play.prop().x, 1200);
    }
}

TEST(Crates, RestInACaveAndOnAnIslandInIt) {
    TestLevel level = TestLevel(400, 400).terrain({0, 0, 400, 400});
    level.level.terrain.fill({50, 50, 300, 300}, false);
    level.terrain({180, 200, 60, 20});
    level.prop({200, 100, 16, 16});
    level.prop({80, 100, 16, 16});
    Play play(level);
    play.run(180);
    EXPECT_NEAR(play.prop(0).y, 192, 0.3);
    EXPECT_NEAR(play.prop(1).y, 342, 0.3);
}

TEST(Slivers, NothingPassesPixelsThatTouchOnlyAtCornersFarFromTheOrigin) {
    constexpr int far = 64'000;
    TestLevel level(Rect{far, far, 384, 384});
    for (int i = 0; i < 192; ++i)
        level.terrain({far + i, far + 150 + i, 1, 1}).terrain({far + 383 - i, far + 150 + i, 1, 1});
    level.terrain({far + 20, far + 20, 1, 1}).tiles({far / 32 + 4, far / 32 + 1, 1, 1});
    level.settings.debris.impulse = 40;

    level.prop({far + 260, far, 12, 12});
    Play play(level);
    play.run(300, {join_at(far + 100, far), Shatter{{far / 32 + 4, far / 32 + 1, 1, 1}}});
    EXPECT_EQ(play.count(EventType::out_of_bounds), 0);
    EXPECT_EQ(play.blocks().size(), 36U);
}

TEST(Filling, LiftsOutWhateverItBuries) {
    TestLevel level = classic_level();
    level.prop({240, 180, 20, 20});
    Play play(level);
    play.run(60, {join_at(275, 190)}).run(1, {Fill{{260, 190}, 40}});
    EXPECT_TRUE(play.stands_free());
    EXPECT_FALSE(play.sim.world().blocked().at(pixel_at(play.prop())));
    EXPECT_EQ(play.run(200).count(EventType::out_of_bounds), 0);
}

}  // namespace
}  // namespace rubble
