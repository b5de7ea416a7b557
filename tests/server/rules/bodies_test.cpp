#include "common/world/obstacle.h"
#include "tests/server/rules/ruled_match.h"
#include "tests/support/furniture.h"

namespace rubble {
namespace {

TEST(RulesBodies, ABoxThatIsDroppedInOrBeyondAWallStaysOnItsCarriersSide) {
    for (const char* drop : {"rubble.detach(box)", "rubble.hurt('ann', 1000)"}) {
        for (const int arm : {4, 12, 40}) {
            TestLevel level = rules_yard().solid({150, 100, 8, 200});
            RuledMatch match(
                "function rubble.on_join() box = rubble.spawn('ball', 20, 290) "
                "rubble.attach(box, 'ann', " +
                    std::to_string(arm) +
                    ", 0) end "
                    "function rubble.on_signal() " +
                    drop + " end",
                level);
            EXPECT_THAT(match.play({ann_joins, SetInput{"ann", {.move = 1}}}, 60), IsEmpty());
            EXPECT_THAT(match.play({Signal{"drop"}, SetInput{"ann", {}}}, 20), IsEmpty());
            EXPECT_NEAR(match.view().props.back().pose.position().x, 142, 2) << drop << arm;
        }
    }
}

TEST(RulesBodies, APlatformBearsACrateThatSlidesUpItsRamp) {
    TestLevel level = rules_yard();
    add_platform(level, {});
    level.level.platforms.fill_polygon({{100, 300}, {280, 240}, {280, 244}, {100, 304}});
    RuledMatch match(
        "function rubble.on_start() box = rubble.spawn('ball', 120, 283) end "
        "function rubble.on_tick(tick) if tick > 20 then rubble.set_velocity(box, 300, -80) end end",
        level);
    match.play({}, 48);
    const Vec2 at = match.view().props.back().pose.position();
    EXPECT_GT(at.x, 200);
    EXPECT_LT(at.y, 300 - (at.x - 100) / 3 - 6);
}

TEST(RulesBodies, APlatformBearsTheEndOfAPlankThatSpinsAsItRises) {
    TestLevel level = rules_yard();
    add_platform(level, {40, 200, 200, 2});
    level.prop({100, 180, 60, 8});
    RuledMatch match("function rubble.on_start() rubble.set_velocity(rubble.props()[3].id, 0, -120, 700) end",
                     level);
    for (int tick = 0; tick < 90; ++tick) {
        ASSERT_THAT(match.play(), IsEmpty());
        ASSERT_LE(obstacles_in(match.view(), match.simulation.world()).back().bounds.bottom(), 202) << tick;
    }
}

TEST(RulesBodies, ARopeThatIsTiedToAPointOnALiftOrAPieceGoesWithIt) {
    const std::string tie =
        "function rubble.on_signal() rubble.join('rope', rubble.spawn('crate', 250, 200, 16, 16), nil, 250, "
        "110) end";
    TestLevel with_lift(640, 448);
    add_lift(with_lift, {200, 100, 100, 20}, {300, 0}, 60);
    RuledMatch lift(tie, with_lift);
    lift.play({Signal{"tie"}}, 120);
    EXPECT_NEAR(lift.view().props.at(0).pose.position().x, 370, 25);

    TestLevel with_piece = TestLevel(640, 384).solid({100, 122, 20, 262}).solid({380, 122, 20, 262});
    with_piece.settings.terrain.collapse = true;
    with_piece.solid({242, 87, 16, 8}).terrain({250, 95, 1, 5}).terrain({100, 100, 300, 20});
    RuledMatch piece(tie, with_piece);
    piece.play();
    piece.play({Carve{{250, 97}, 2}}, 30);
    piece.play({Signal{"tie"}}, 30);
    EXPECT_NEAR(piece.view().props.at(0).pose.position().y, 200, 2);
    piece.play({Carve{{250, 110}, 20}}, 2);
    EXPECT_THAT(piece.view().joints, IsEmpty());
}

TEST(RulesBodies, ARopeDoesNotLeaveASleeperInTheAirWhenItsOtherBodyIsMovedOrCarriedOff) {
    for (const char* change : {"rubble.move(hook, 200, 140)", "rubble.attach(hook, 'ann')"}) {
        TestLevel level = rules_yard();
        level.level.kinds[2].body = KindBody::fixed;
        RuledMatch match(
            std::string("function rubble.on_start() hook = rubble.spawn('lift', 200, 100) "
                        "rubble.join('rope', rubble.spawn('ball', 200, 200), hook, 200, 100) end "
                        "function rubble.on_signal() ") +
                change + " end",
            level);
        match.play({ann_joins}, 60);
        match.play({Signal{"go"}}, 30);
        EXPECT_GT(match.view().props.back().pose.position().y, 235) << change;
    }
}

TEST(RulesBodies, ARopeFetchesOrLetsGoOfABodyThatIsMovedBehindTheEndOfAWall) {
    TestLevel level = TestLevel(640, 400).solid({324, 0, 5, 140});
    level.prop({100, 70, 47, 15});
    level.level.joints.push_back(
        {.kind = JointKind::rope, .a = {JointHolder::prop, 0, {106, 76}}, .b = {.point = {98, 1}}});
    for (int x = 395; x <= 405; x += 5) {
        for (int y = 184; y <= 190; y += 3) {
            RuledMatch match(
                "function rubble.on_signal() local box = rubble.props()[1].id rubble.set_angle(box, 54) "
                "rubble.move(box, " +
                    std::to_string(x) + ", " + std::to_string(y) + ") end",
                level);
            match.play({}, 2);
            match.play({Signal{"go"}}, 5);
            EXPECT_NE(match.view().props.back().pose.position(), to_vec({x, y})) << x << ", " << y;
        }
    }
}

TEST(RulesBodies, ACrateThatIsPutInAFixedPropLeavesItAtOnce) {
    for (int y = 284; y < 294; y += 2) {
        TestLevel level = rules_yard();
        level.level.kinds[2].body = KindBody::fixed;
        RuledMatch match(
            "function rubble.on_start() rubble.spawn('lift', 120, 276, 60, 40) end "
            "function rubble.on_signal() rubble.spawn('crate', 120, " +
                std::to_string(y) + ", 52, 14) end",
            level);
        match.play({}, 2);
        match.play({Signal{"go"}}, 2);
        const Vec2 place = match.view().props.back().pose.position();
        EXPECT_GT(length(place - to_vec({120, y})), 30) << y;
        match.play({}, 60);
        EXPECT_LT(length(match.view().props.back().pose.position() - place), 2) << y;
    }
}

TEST(RulesBodies, APropThatIsPutAcrossAThinWallGoesToTheSideOfItsMiddle) {
    TestLevel level = rules_yard().solid({150, 100, 2, 200});
    // Its left part is wholly beyond the wall.
    level.level.kinds[1].shape.parts = {box_polygon({-8, -8}, {5, 16}), box_polygon({-3, -8}, {11, 16})};
    for (const int x : {153, 155, 157}) {
        AfterRunning match("rubble.spawn('ball', " + std::to_string(x) + ", 280, 36, 24)", level);
        match.play({}, 30);
        EXPECT_NEAR(match.view().props.back().pose.position().x, 170, 2) << x;
    }
}

TEST(RulesBodies, APropThatIsOnlyCrowdedDoesNotLeaveItsCave) {
    TestLevel level = rules_yard();
    level.level.terrain.fill({100, 320, 40, 30}, false);
    level.level.kinds[2].body = KindBody::fixed;
    AfterRunning match("rubble.spawn('lift', 120, 335, 24, 30) rubble.spawn('ball', 116, 340)", level);
    match.play({}, 30);
    EXPECT_TRUE((Rect{100, 320, 40, 30}).contains(pixel_at(match.view().props.back().pose.position())));
}

TEST(RulesBodies, AMotorTurnsTheFirstBodyClockwiseAgainstTheSecondHoweverSlowly) {
    for (const bool wheel_is_first : {true, false}) {
        TestLevel level = rules_yard();
        level.level.kinds[2].body = KindBody::fixed;
        RuledMatch match(std::string("function rubble.on_start() local post = rubble.spawn('lift', 200, 100) "
                                     "local wheel = rubble.spawn('ball', 200, 100) rubble.join('hinge', ") +
                             (wheel_is_first ? "wheel, post" : "post, wheel") +
                             ", 200, 100, {motor_speed = 1}) end",
                         level);
        match.play({}, 300);
        EXPECT_NEAR(match.view().props.back().pose.degrees(), wheel_is_first ? 5 : -5, 0.1);
    }
}

}  // namespace
}  // namespace rubble
