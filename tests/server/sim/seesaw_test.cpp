#include "server/sim/seesaws/rule.h"
#include "tests/server/sim/play.h"
#include "tests/support/furniture.h"

namespace rubble {
namespace {

Swing swing_after(int ticks, Swing swing, const std::vector<Load>& loads,
                  SeesawSettings settings = Settings().seesaw) {
    for (int i = 0; i < ticks; ++i) swing = next_swing(swing, loads, settings);
    return swing;
}

double speed_under(const std::vector<Load>& loads) {
    return swing_after(1, {}, loads).speed_deg_per_s;
}

/// A 240 by 12 plank pivoted at (320, 306), high above a floor.
TestLevel yard(SeesawMode mode = SeesawMode::kinematic) {
    TestLevel level = TestLevel(Rect{0, -200, 900, 700}).solid({0, 448, 900, 32});
    level.seesaw({200, 300, 240, 12}, mode);
    return level;
}

TEST(SeesawRule, OneLoadTurnsItAndThenItCoasts) {
    const std::vector<Load> load{{{100, -20}}};
    EXPECT_NEAR(swing_after(1, {}, load).angle_deg, 0.169967, 1e-4);
    EXPECT_NEAR(speed_under(load), 10.198039, 1e-4);
    const Swing loaded = swing_after(60, {}, load);
    EXPECT_NEAR(loaded.angle_deg, 10.198039, 1e-4);
    EXPECT_NEAR(loaded.speed_deg_per_s, 10.198039, 1e-4);
    EXPECT_NEAR(swing_after(60, loaded, {}).angle_deg, 16.567947, 1e-4);
    EXPECT_NEAR(swing_after(60, loaded, {}).speed_deg_per_s, 3.720166, 1e-4);
    EXPECT_NEAR(swing_after(600, loaded, {}).angle_deg, 20.225692, 1e-4);
}

TEST(SeesawRule, ALoadOnTopLowersItsEndAndABumpFromBelowLiftsIt) {
    EXPECT_DOUBLE_EQ(speed_under({{{-30, -40}}}), -5);
    EXPECT_DOUBLE_EQ(speed_under({{{30, 40}}}), -5);
    EXPECT_DOUBLE_EQ(speed_under({{{-30, 40}}}), 5);
    EXPECT_DOUBLE_EQ(speed_under({{{50, 0}}}), 5);
    EXPECT_DOUBLE_EQ(speed_under({{{-50, 0}}}), -5);
}

TEST(SeesawRule, LoadsAddUpByWeightAndAskNothingInTheDeadZone) {
    EXPECT_DOUBLE_EQ(speed_under({{{30, -40}, 3}, {{-30, -40}}}), 10);
    EXPECT_EQ(speed_under({{{2, -40}}}), 0);
    EXPECT_GT(speed_under({{{2.1F, -40}}}), 4);
}

TEST(SeesawRule, StopsAtItsLimitUnlessItTurnsFreely) {
    SeesawSettings settings = Settings().seesaw;
    EXPECT_EQ(swing_after(600, {}, {{{-100, 0}}}, settings).angle_deg, -35);
    settings.free = true;
    EXPECT_NEAR(swing_after(1200, {}, {{{100, 0}}}, settings).angle_deg, -160, 1e-6);
}

TEST(Seesaw, ARiderGivesTheRulesValues) {
    TestLevel level(640, 480);
    level.seesaw({200, 296, 240, 20});
    Play play(level);
    play.run(60, {join_at(420, 286)});
    EXPECT_NEAR(play.angle(), 10.198039, 1e-4);
    EXPECT_NEAR(play.speed(), 10.198039, 1e-4);
    EXPECT_NEAR(play.run(60, {Leave{"a"}}).angle(), 16.567947, 1e-4);
}

TEST(Seesaw, EqualLoadsAtEqualDistancesBalance) {
    EXPECT_EQ(Play(yard()).run(120, {join_at(220, 290), join_at(420, 290, "b")}).angle(), 0);
    TestLevel level = yard();
    level.prop({210, 280, 20, 20});
    EXPECT_NEAR(Play(level).run(120, {join_at(420, 290)}).angle(), 0, 0.1);
}

TEST(Seesaw, TheGroundAndOtherSeesawsAreNoLoads) {
    TestLevel level = yard().terrain({400, 280, 100, 60});
    level.seesaw({150, 290, 100, 10});
    EXPECT_EQ(Play(level).run(60).angle(), 0);
}

TEST(Seesaw, ABumpFromBelowLiftsIt) {
    Play play(yard().solid({0, 360, 900, 10}));
    EXPECT_LT(play.run(30, {join_at(420, 350), hold({.jump = true})}).angle(), -1);
}

TEST(Seesaw, ARiderSlipsLessThanAPixelAsItTurnsOrTravels) {
    for (const bool travels : {false, true}) {
        for (int x = 210; x <= 430; x += 22) {
            TestLevel level = yard();
            if (travels) level.level.seesaws[0].path = {{420, 250}, {420, 100}};
            level.level.seesaws[0].travel_px_per_s = 130;
            Play play(level);
            const float start = play.run(1, {join_at(x, 290)}).on_seesaw(to_vec(play.centre())).x;
            for (int tick = 0; tick < 300; ++tick) {
                ASSERT_TRUE(play.run(1).player().state.grounded && play.stands_free())
                    << x << " at tick " << tick;
                ASSERT_NEAR(play.on_seesaw(to_vec(play.centre())).x, start, 0.99) << x << " at tick " << tick;
            }
        }
    }
}

TEST(Seesaw, ACharacterWalksItsLengthWithoutLeavingIt) {
    Play play(yard());
    play.run(120, {join_at(420, 290)}).run(1, {hold({.move = -1})});
    for (int tick = 0; tick < 95; ++tick) ASSERT_TRUE(play.run(1).player().state.grounded) << tick;
    EXPECT_LT(play.centre().x, 240);
}

TEST(Seesaw, ItsPivotTravelsOutAndBackOrRoundALoop) {
    TestLevel level = yard();
    level.level.seesaws[0].path = {{350, 306}, {350, 266}};
    EXPECT_EQ(Play(level).run(50).view().seesaws[0].pose.position(), (Vec2{350, 286}));
    EXPECT_EQ(Play(level).run(120).view().seesaws[0].pose.position(), (Vec2{340, 306}));
    level.level.seesaws[0].path_loops = true;
    EXPECT_EQ(Play(level).run(95).view().seesaws[0].pose.position(), (Vec2{335, 286}));
}

void expect_crates_to_stay_seated(const TestLevel& level) {
    Play play(level);
    play.run(3);
    std::vector<Vec2> seats;
    for (std::size_t i = 0; i < level.level.props.size(); ++i) seats.push_back(play.on_seesaw(play.prop(i)));
    for (int tick = 0; tick < 240; ++tick) {
        play.run(1);
        for (std::size_t i = 0; i < seats.size(); ++i) {
            ASSERT_LT(length(play.on_seesaw(play.prop(i)) - seats[i]), 1)
                << "crate " << i << " at tick " << tick;
        }
    }
}

TEST(Seesaw, ACrateIsNotFlungWhenItReachesItsLimit) {
    TestLevel level = yard();
    level.settings.seesaw.sensitivity = 0.25;
    level.prop({215, 284, 24, 16});
    level.prop({400, 284, 24, 16}).weight = 4;
    EXPECT_EQ(Play(level).run(40).angle(), 35);
    expect_crates_to_stay_seated(level);
}

TEST(Seesaw, StackedCratesAreNotJoltedWhenItTurnsBack) {
    TestLevel level = yard();
    level.level.seesaws[0].path = {{520, 106}};
    level.level.seesaws[0].travel_px_per_s = 300;
    level.settings.seesaw.sensitivity = 0;
    level.prop({310, 280, 20, 20});
    level.prop({310, 260, 20, 20});
    expect_crates_to_stay_seated(level);
}

TEST(Seesaw, StopsRatherThanPressACharacterIntoTheGround) {
    TestLevel level = yard().solid({0, 350, 900, 1});
    level.prop({400, 284, 24, 16}).weight = 5;
    Play play(level);
    play.run(1, {join_at(400, 340)});
    for (int tick = 0; tick < 200; ++tick) {
        ASSERT_EQ(play.run(1).centre(), (Pixel{400, 340})) << tick;
        ASSERT_TRUE(play.stands_free());
    }
    EXPECT_NEAR(play.angle(), 12, 1);
    EXPECT_GT(play.run(60, {Leave{"a"}}).angle(), 15);
}

TEST(Seesaw, ALiftWaitsRatherThanPressSomeoneThroughAPlatform) {
    TestLevel level(400, 400);
    add_platform(level, {100, 250, 104, 2});
    add_lift(level, {170, 150, 60, 10}, {0, 150}, 180);
    Play play(level);
    const Pixel standing = play.run(15, {join_at(200, 236)}).centre();
    EXPECT_EQ(play.run(60).centre(), standing);
    EXPECT_LT(play.view().seesaws[0].pose.position().y, standing.y);
}

TEST(Seesaw, StopsRatherThanLiftItsRiderIntoACeiling) {
    TestLevel level = yard().solid({0, 200, 900, 20});
    level.level.seesaws[0].path = {{320, 100}};
    Play play(level);
    play.run(200, {join_at(320, 290)});
    EXPECT_EQ(play.centre(), (Pixel{320, 230}));
    EXPECT_TRUE(play.stands_free());
}

TEST(Seesaw, StopsRatherThanPressACrateThroughTheGround) {
    TestLevel level = yard().solid({0, 360, 900, 1});
    level.level.seesaws[0].path = {{320, 420}};
    level.prop({310, 340, 20, 20});
    Play play(level);
    EXPECT_NEAR(play.run(300).prop().y, 350, 2);
    EXPECT_LT(play.view().seesaws[0].pose.position().y, 339);
}

TEST(RigidSeesaw, AHeavyCrateDroppedOnOneEndThrowsALightOneOffTheOther) {
    TestLevel level = yard(SeesawMode::rigid);
    level.prop({210, 284, 16, 16});
    level.prop({400, 0, 32, 32}).weight = 10;
    Play play(level);
    float highest = 300;
    for (int tick = 0; tick < 120; ++tick) highest = std::min(highest, play.run(1).prop(0).y);
    EXPECT_LT(highest, 150);
    EXPECT_NEAR(play.angle(), 0, 35);
}

TEST(RigidSeesaw, TiltsUnderACharacterWhoRidesIt) {
    Play play(yard(SeesawMode::rigid));
    play.run(120, {join_at(400, 290)});
    EXPECT_NEAR(play.angle(), 35, 0.5);
    EXPECT_EQ(play.player().state.support, 1U);
}

TEST(RigidSeesaw, StopsOnACharactersHead) {
    Play play(yard(SeesawMode::rigid).solid({0, 350, 900, 1}));
    play.run(200, {join_at(400, 340), join_at(360, 290, "b")});
    EXPECT_EQ(play.centre(), (Pixel{400, 340}));
    EXPECT_TRUE(play.stands_free());
}

}  // namespace
}  // namespace rubble
