#include "tests/server/sim/body_checks.h"
#include "tests/server/sim/collapse_scenes.h"
#include "tests/server/sim/random_scenes.h"
#include "tests/support/furniture.h"

namespace rubble {
namespace {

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

/// Whether everything comes to lie still for five seconds, within the time.
bool comes_to_rest(Play& play, double seconds) {
    for (int still = 0; play.sim.tick() < ticks_in(seconds);) {
        still = lies_still(play) ? still + 1 : 0;
        if (still == 15) return true;
    }
    return false;
}

TEST(Rest, ABallStopsGoingRoundThroughAPoolAndBackByItsOpenSide) {
    // It rises in the pool, a roof turns it out, and a ramp rolls it in again.
    TestLevel level = collapsing_level().solid({330, 100, 10, 284}).solid({190, 100, 10, 284});
    level.level.solid.fill_polygon({{200, 300}, {330, 384}, {200, 384}});
    level.level.solid.fill_polygon({{200, 100}, {330, 100}, {330, 220}});
    add_water(level, {260, 100, 70, 284});
    Play play(level);
    play.run(1).run(300, {Fill{{300, 300}, 12}});
    ASSERT_FALSE(lies_still(play));
    EXPECT_TRUE(comes_to_rest(play, 90));
}

TEST(Rest, SomeoneWhoStandsAtAWallDoesNotRollAFloatingCrateForEver) {
    for (int x = 109; x <= 112; ++x) {
        for (const auto& [degrees, height] : {std::pair{20, 19}, {70, 19}, {20, 26}, {45, 26}, {70, 26}}) {
            TestLevel level = TestLevel(300, 400).solid({80, 0, 20, 400}).solid({100, 380, 200, 20});
            level.settings.character.width = 8;
            level.settings.character.height = 32;
            Zone& water = add_zone(level, {100, 200, 200, 180});
            water.drag = 2;
            water.buoyancy = 3.4F;
            level.prop({x, 190, 26, height}).angle_deg = degrees;
            Play play(level);
            EXPECT_TRUE(comes_to_rest(play.run(1, {join_at(104, 170)}), 90))
                << x << ", " << degrees << ", " << height;
        }
    }
}

TEST(Rest, ASeesawStopsTappingTheFeetOfSomeoneOnAPlatform) {
    // Each tap is one tick of the character's weight, which sends the plank's end down again.
    for (int overhang_px = 1; overhang_px <= 12; overhang_px += 3) {
        TestLevel level(400, 400);
        add_platform(level, {100, 210, 60, 2});
        SeesawDefinition& plank = level.seesaw({140, 196, 104, 8}, SeesawMode::rigid);
        plank.shape.parts = {box_polygon({-52, -4}, to_vec({104 + overhang_px, 8}))};
        plank.angle_deg = -25;
        Play play(level);
        const double angle = play.run(ticks_in(60), {join_at(146, 198)}).angle();
        for (int tick = 0; tick < 120; ++tick) ASSERT_EQ(play.run(1).angle(), angle) << overhang_px;
    }
}

TEST(Rest, ABodyWithABounceOfOneKeepsItsHeight) {
    TestLevel level = TestLevel(400, 400).solid({0, 0, 400, 20}).solid({0, 380, 400, 20});
    level.solid({0, 0, 20, 400}).solid({380, 0, 20, 400});
    level.prop({190, 100, 16, 16}).material =
        add_material(level, {.name = "rubber", .friction = 0, .bounce = 1});
    Play play(level);
    float top = play.run(ticks_in(600)).prop().y;
    for (int tick = 0; tick < 200; ++tick) top = std::min(top, play.run(1).prop().y);
    EXPECT_NEAR(top, 108, 4);
}

TEST(Rest, WhatRisesSlowlyThroughDeepWaterIsNotSlowed) {
    TestLevel level(200, 700);
    add_water(level, {0, 40, 200, 660});
    level.level.zones[0].buoyancy = 1.08F;
    level.prop({84, 640, 32, 32});
    Play play(level);
    const auto rise_in_a_second = [&] {
        const float before = play.prop().y;
        return before - play.run(60).prop().y;
    };
    play.run(120);
    const float first_px = rise_in_a_second();
    ASSERT_GT(first_px, 10);
    play.run(1500);
    EXPECT_NEAR(rise_in_a_second(), first_px, 0.5);
}

}  // namespace
}  // namespace rubble
