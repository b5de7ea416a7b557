#include "tests/server/sim/collapse_scenes.h"
#include "tests/server/sim/random_scenes.h"
#include "tests/support/furniture.h"

namespace rubble {
namespace {

/// The pixels of an obstacle, sampled on a grid, for which `is_taken` holds there and 2 px to every side.
template <typename IsTaken>
int pixels_deep_in(const Obstacle& body, IsTaken is_taken) {
    int deep = 0;
    for (int y = body.bounds.y; y < body.bounds.bottom(); y += 2) {
        for (int x = body.bounds.x; x < body.bounds.right(); x += 2) {
            const auto is_shared = [&](Pixel by) {
                return is_taken(Pixel{x, y} + by) && body.overlaps({x + by.x, y + by.y, 1, 1}, -0.45F);
            };
            deep += std::ranges::all_of(std::array<Pixel, 5>{{{0, 0}, {2, 0}, {-2, 0}, {0, 2}, {0, -2}}},
                                        is_shared);
        }
    }
    return deep;
}

testing::AssertionResult nothing_is_embedded(const Play& play) {
    const std::vector<Obstacle> bodies = obstacles_in(play.view(), play.sim.world());
    for (const Obstacle& body : bodies) {
        if (pixels_deep_in(body, [&](Pixel at) { return play.sim.world().blocked().at(at); }) > 0)
            return testing::AssertionFailure() << body.id << " is in the ground";
        for (const Obstacle& other : bodies) {
            if (other.id < body.id && overlap(other.bounds, body.bounds) &&
                pixels_deep_in(body, [&](Pixel at) {
                    return other.overlaps({at.x, at.y, 1, 1}, -0.45F);
                }) > 0)
                return testing::AssertionFailure() << body.id << " is in " << other.id;
        }
    }
    return testing::AssertionSuccess();
}

bool lies_still(Play& play) {
    const View before = play.view();
    for (int tick = 0; tick < 20; ++tick) {
        if (play.run(1).view().pieces != before.pieces || play.view().props != before.props) return false;
    }
    return true;
}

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

TEST(Burial, ACrateIsNotPutBeyondAThinWallOfTerrain) {
    // The fill reaches only its right side, and the nearest room is behind the wall on its left.
    TestLevel level = TestLevel(400, 400).terrain({0, 300, 400, 100}).terrain({98, 200, 2, 100});
    level.prop({100, 220, 12, 80});
    Play play(level);
    EXPECT_GT(play.run(30).run(1, {Fill{{125, 290}, 17}}).prop().x, 100);
    EXPECT_TRUE(nothing_is_embedded(play));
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

TEST(Rest, ARoundPieceStopsRockingInALevelThatHasAZone) {
    TestLevel level = collapsing_level().terrain({100, 250, 300, 134});
    add_zone(level, {600, 0, 20, 20}).drag = 1;
    Play play(level);
    play.run(1, {Carve{{250, 250}, 100}}).run(1, {Fill{{200, 270}, 30}});
    EXPECT_TRUE(lies_still(play.run(1200)));
}

TEST(Rest, ARoundPieceInThePoolsOpenSideIsNotSpunForEver) {
    TestLevel level = collapsing_level();
    add_water(level, {200, 300, 200, 84});
    level.level.zones[0].buoyancy = 3;
    Play play(level);
    play.run(1).run(400, {Fill{{200, 300}, 12}});
    const double before = play.view().pieces.at(0).pose.degrees();
    EXPECT_NEAR(wrap_degrees(play.run(2).view().pieces.at(0).pose.degrees() - before), 0, 0.2);
}

TEST(Rest, ASeesawSettlesAgainstALoadThatTheGroundHoldsUp) {
    TestLevel level = TestLevel(400, 300).solid({262, 185, 60, 20});
    level.seesaw({140, 200, 120, 8});
    level.prop({160, 184, 16, 16});
    level.prop({245, 165, 60, 20}).weight = 2;
    Play play(level);
    const double angle = play.run(400).angle();
    EXPECT_LT(angle, -5);
    for (int tick = 0; tick < 20; ++tick) ASSERT_NEAR(play.run(1).angle(), angle, 0.01);
}

TEST(Rest, ACrateOnAShortLiftIsNeverSlowed) {
    TestLevel level(400, 300);
    SeesawDefinition& lift = level.seesaw({140, 200, 120, 8});
    lift.path = {lift.pivot + Vec2{30, 30}};
    lift.travel_px_per_s = 30;
    level.prop({192, 184, 16, 16});
    Play play(level);
    for (int second = 0; second < 60; ++second)
        ASSERT_LT(length(play.on_seesaw(play.run(60).prop()) - Vec2{0, -12}), 2) << second;
}

TEST(Rest, WhatHasLongBeenStillFallsWheneverItsSupportGoes) {
    for (int wait = 0; wait < 30; ++wait) {
        // A character's weight keeps the crate awake.
        TestLevel level = TestLevel(200, 300).terrain({80, 100, 40, 4});
        level.prop({84, 68, 32, 32});
        Play play(level);
        play.run(135 + wait, {join_at(100, 58)});
        EXPECT_GT(play.run(20, {Leave{"a"}, Carve{{100, 102}, 30}}).prop().y, 120) << wait;
    }
}

TEST(Rest, AHeapOfFillsAndCratesEndsApartAndAsleep) {
    // --gtest_shuffle --gtest_repeat=N tries other seeds.
    const int first = testing::GTEST_FLAG(shuffle) ? 4 * testing::UnitTest::GetInstance()->random_seed() : 0;
    for (int seed = first; seed < first + 4; ++seed) {
        Random random(seed);
        TestLevel level = collapsing_level().solid({180, 0, 20, 384}).solid({440, 0, 20, 384});
        level.settings.debris.lifetime = 0.1;
        for (int i = 0; i < 4; ++i) {
            const Pixel size = random_pixel(random, {8, 8, 40, 30});
            level.prop({210 + 55 * i, 300, size.x, size.y}).weight = i == 0 ? 20 : 1;
        }
        Play play(level);
        for (int edit = 0; edit < 16; ++edit) {
            const Pixel at = random_pixel(random, {230, 290, 180, 80});
            const int radius = random.integer(8, 26);
            play.run(15, {random.chance(0.6) ? Command(Fill{at, radius}) : Carve{at, radius}});
        }
        bool is_still = false;
        while (!is_still && play.sim.tick() < 1500) is_still = lies_still(play.run(40));
        EXPECT_TRUE(is_still) << "seed " << seed;
        EXPECT_TRUE(nothing_is_embedded(play)) << "seed " << seed;
    }
}

}  // namespace
}  // namespace rubble
