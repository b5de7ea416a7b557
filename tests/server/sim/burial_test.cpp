#include "server/sim/terrain/rescue.h"
#include "tests/server/sim/body_checks.h"
#include "tests/server/sim/collapse_scenes.h"
#include "tests/support/furniture.h"

namespace rubble {
namespace {

/// A piece of 300 by 20 px that lies on the floor, with its centre at (250, 374).
Play& drop_slab(Play& play) {
    return play.run(1).run(90, {cut_thread({100, 360, 300, 20})});
}

TestLevel level_with_slab() {
    TestLevel level = collapsing_level();
    hang_slab(level, {100, 360, 300, 20});
    return level;
}

TEST(Burial, AFillLiftsAPieceOnlyAsFarAsItMust) {
    // Off the middle too, where the piece's own centre stays in the open.
    for (const int x : {130, 200, 370}) {
        TestLevel level = collapsing_level().terrain({0, 383, 640, 1}).solid({80, 300, 10, 30});
        level.solid({92, 352, 4, 8}).terrain({96, 359, 4, 1}).terrain({100, 359, 300, 20});
        Play play(level);
        const Vec2 before = piece_centre(play.run(1).run(90, {Carve{{97, 359}, 2}}));
        const Vec2 move = piece_centre(play.run(1, {Fill{{x, 374}, 18}})) - before;
        EXPECT_LE(length(move), 48) << x;
        EXPECT_TRUE(nothing_is_embedded(play)) << x;
    }
}

TEST(Burial, AFillInMidAirComesOutOfThePieceThatItWasMadeIn) {
    Play play(level_with_slab());
    const Vec2 before = piece_centre(drop_slab(play));
    play.run(1, {Fill{{150, 366}, 14}});
    ASSERT_EQ(play.view().pieces.size(), 2U);
    EXPECT_TRUE(nothing_is_embedded(play));
    EXPECT_LT(length(piece_centre(play) - before), 1);
}

TEST(Burial, GroundThatComesLooseAroundASeesawStartsClearOfIt) {
    TestLevel level = collapsing_level();
    hang_slab(level, {230, 200, 40, 30});
    level.seesaw({150, 202, 200, 8});
    Play play(level);
    play.run(1).run(1, {cut_thread({230, 200, 40, 30})});
    EXPECT_TRUE(nothing_is_embedded(play));
    EXPECT_LT(length(piece_centre(play) - Vec2{250, 215}), 20);
}

TEST(Burial, GroundThatComesLooseFarAroundASeesawFallsOffItAndThenMeetsItAgain) {
    constexpr Rect slab{200, 100, 100, 100};
    TestLevel level = collapsing_level();
    hang_slab(level, slab);
    level.seesaw({150, 146, 200, 8});
    level.seesaw({150, 340, 200, 8});
    Play play(level);
    play.run(1).run(1, {cut_thread(slab)});
    EXPECT_LT(length(piece_centre(play) - Vec2{250, 150}), 1);
    EXPECT_NEAR(piece_centre(play.run(120)).y, 290, 2);
}

TEST(Burial, APieceThatIsCoveredDeeplyCrumbles) {
    Play play(level_with_slab());
    EXPECT_TRUE(drop_slab(play).run(1, {Fill{{250, 374}, 200}}).view().pieces.empty());
}

TEST(Burial, AGreatPieceThatIsHemmedInLosesWhatAFillCovers) {
    constexpr Rect rock{100, 260, 300, 120};
    TestLevel level = collapsing_level().solid({60, 200, 36, 184}).solid({404, 200, 36, 184});
    level.solid({60, 230, 380, 20}).terrain({96, 262, 4, 1}).terrain(rock);
    Play play(level);
    play.run(1).run(30, {Carve{{97, 262}, 2}});
    const std::int64_t pixels = pixels_in_pieces(play.sim.world());
    play.run(1, {Fill{{250, 380}, 40}});
    EXPECT_TRUE(nothing_is_embedded(play));
    EXPECT_NEAR(pixels - pixels_in_pieces(play.sim.world()), 3'000, 200);
    EXPECT_TRUE(lies_still(play.run(300)));
}

TEST(Burial, ACrateIsNotPutBeyondAThinWallOfTerrain) {
    // The fill reaches only its right side, and the nearest room is behind the wall on its left.
    TestLevel level = TestLevel(400, 400).terrain({0, 300, 400, 100}).terrain({98, 200, 2, 100});
    level.prop({100, 220, 12, 80});
    Play play(level);
    EXPECT_GT(play.run(30).run(1, {Fill{{125, 290}, 17}}).prop().x, 100);
    EXPECT_TRUE(nothing_is_embedded(play));
}

TEST(Burial, ACrateThatStartsInASolidLeavesItByNoOther) {
    // The nearest room is to the left, beyond a gap that is too narrow and a thin wall.
    TestLevel level = TestLevel(400, 400).solid({0, 300, 400, 100}).solid({92, 0, 2, 300});
    level.solid({100, 200, 60, 100}).prop({100, 280, 20, 20});
    EXPECT_NEAR(Play(level).run(10).prop().x, 170, 2);
}

TEST(Burial, ACrateDropsOutOfAGapBetweenASeesawAndAWallThatIsTooNarrowForIt) {
    TestLevel level = TestLevel(400, 400).solid({0, 380, 400, 20}).solid({260, 100, 60, 112});
    level.solid({200, 100, 60, 86}).seesaw({140, 196, 102, 10}).overrides = {{"seesaw.max_angle", 0}};
    level.prop({233, 186, 27, 27});
    Play play(level);
    EXPECT_GT(play.run(240).prop().y, 360);
    EXPECT_TRUE(lies_still(play));
}

TEST(Burial, ASpikeWhoseTipIsFilledInDoesNotSlideIntoTheGround) {
    TestLevel level = collapsing_level();
    const Rect head{244, 200, 12, 4};
    hang_slab(level, head);
    for (int row = 4; row < 44; ++row) level.terrain({244 + row / 4, 200 + row, 12 - row / 4, 1});
    for (int radius = 138; radius < 150; ++radius) {
        for (const int x : {235, 255, 275}) {
            Play play(level);
            play.run(1).run(1, {cut_thread(head)}).run(1, {Fill{{x, 384}, radius}});
            EXPECT_TRUE(nothing_is_embedded(play.run(25))) << x << ", " << radius;
        }
    }
}

TEST(Burial, ACrateRisesThroughAnyDepthOfTerrainButIsLostUnderASolid) {
    TestLevel level = TestLevel(1000, 800).solid({0, 700, 1000, 100});
    level.prop({484, 668, 32, 32});
    EXPECT_NEAR(Play(level).run(1, {Fill{{500, 700}, 400}}).prop().y, 284, 2);
    Play roofed(level.solid({0, 600, 1000, 4}));
    EXPECT_TRUE(roofed.run(1, {Fill{{500, 700}, 400}}).view().props.empty());
    EXPECT_EQ(roofed.count(EventType::out_of_bounds), 1);
}

TEST(Burial, BreaksThePinThatWouldPullABodyBackIn) {
    TestLevel level = TestLevel(400, 400).solid({0, 300, 400, 100});
    level.prop({184, 240, 32, 32});
    level.level.joints.push_back({.a = {JointHolder::prop, 0, {200, 256}}, .b = {.point = {200, 256}}});
    Play play(level);
    play.run(10).run(1, {Fill{{200, 280}, 40}});
    EXPECT_EQ(play.count(EventType::joint_broken), 1);
    EXPECT_TRUE(nothing_is_embedded(play.run(30)));
}

TEST(Burial, BreaksTheWeldToARigidSeesawThatWouldPullABodyBackIn) {
    TestLevel level = TestLevel(400, 400).solid({0, 380, 400, 20});
    SeesawDefinition& seesaw = level.seesaw({100, 200, 120, 8});
    seesaw.mode = SeesawMode::rigid;
    level.prop({144, 168, 32, 32});
    level.level.joints.push_back({.kind = JointKind::weld,
                                  .a = {JointHolder::prop, 0, {160, 200}},
                                  .b = {JointHolder::seesaw, 0, {160, 200}}});
    Play play(level);
    play.run(10).run(1, {Fill{{160, 200}, 50}});
    EXPECT_EQ(play.count(EventType::joint_broken), 1);
    EXPECT_FALSE(play.sim.world().blocked().at(pixel_at(play.run(30).prop())));
}

TEST(Burial, AWayOutLeadsDownIntoAPlatformOnlyIfItMay) {
    TestLevel level = TestLevel(400, 400).solid({150, 200, 100, 84});
    add_platform(level, {50, 300, 300, 2});
    const Play play(level);
    const Silhouette crate{{{188, 276, 24, 24}}, {200, 288}};
    EXPECT_EQ(way_out(play.sim.world(), {}, crate, {.reach_px = 20}), std::nullopt);
    EXPECT_EQ(way_out(play.sim.world(), {}, crate, {.reach_px = 20, .crosses_platforms = true}),
              (Pixel{0, 8}));
}

TEST(Burial, ACrateThatNewGroundPressesIntoAPlatformDropsThroughIt) {
    for (int depth = 5; depth <= 9; ++depth) {
        TestLevel level = TestLevel(400, 400).solid({0, 380, 400, 20});
        add_platform(level, {50, 300, 300, 2});
        level.prop({188, 276, 24, 24});
        Play play(level);
        play.run(10).run(60, {Fill{{200, 176 + depth}, 100}});
        EXPECT_NEAR(play.prop().y, 368, 1) << depth;
    }
}

TEST(Squeeze, AHeavyCrateDoesNotDriveSmallOnesThroughALedge) {
    for (const bool is_platform : {true, false}) {
        for (const auto& [weight, drop] : {std::pair{2.0F, 200}, {2.0F, 1200}, {50.0F, 200}, {50.0F, 1200}}) {
            for (const int stacked : {1, 2}) {
                SCOPED_TRACE(testing::PrintToString(std::tuple{is_platform, weight, drop, stacked}));
                TestLevel level(400, 400);
                add_platform(level, {50, 300, 300, 4});
                if (!is_platform) std::swap(level.level.platforms, level.level.solid);
                for (int i = 1; i <= stacked; ++i) level.prop({184, 300 - 12 * i, 12, 12});
                level.prop({142, 200 - drop, 96, 96}).weight = weight;
                Play play(level);
                play.run(130);
                ASSERT_EQ(std::ssize(play.view().props), stacked + 1);
                EXPECT_NEAR(play.prop().y, 294, 1.5);
                EXPECT_TRUE(nothing_is_embedded(play));
            }
        }
    }
}

TEST(Squeeze, AHeavyCrateThatOverlapsALightOneIsNotPushedIntoTheWallBehindIt) {
    for (int overlap = 4; overlap <= 16; overlap += 4) {
        TestLevel level = TestLevel(300, 400).solid({0, 300, 300, 100});
        level.solid({96, 0, 4, 300}).solid({160 - overlap, 0, 20, 300});
        level.prop({100, 270, 30, 30}).weight = 12;
        level.prop({130 - overlap, 270, 30, 30});
        Play play(level);
        for (int tick = 0; tick < 60; ++tick) ASSERT_GT(play.run(1).prop().x, 113) << overlap << ", " << tick;
        EXPECT_TRUE(lies_still(play.run(400))) << overlap;
    }
}

}  // namespace
}  // namespace rubble
