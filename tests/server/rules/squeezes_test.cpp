// What the rules can do to a body that has no room: fill across it, or drive a kinematic prop at it.

#include "common/world/obstacle.h"
#include "tests/server/rules/ruled_match.h"
#include "tests/support/furniture.h"

namespace rubble {
namespace {

/// Of the ground, more than 2 px inside a body that lies level.
std::int64_t ground_in(const RuledMatch& match, std::size_t obstacle = 0) {
    const World& world = match.simulation.world();
    return world.blocked().cropped(obstacles_in(match.view(), world).at(obstacle).bounds.grown(-4)).count();
}

TEST(Squeezes, ABodyIsNotLeftOnAFillThatIsOnePixelThin) {
    constexpr Rect body{100, 360, 40, 24};
    for (const bool is_piece : {false, true}) {
        for (const std::string bottom : {"374", "390"}) {
            TestLevel level = TestLevel(400, 400).solid({0, 384, 400, 16}).solid({100, 300, 40, 8});
            level.settings.terrain.collapse = true;
            if (is_piece) {
                level.terrain({100, 358, 40, 24}).terrain({130, 308, 1, 50});
            } else {
                level.prop(body);
            }
            RuledMatch match(at_tick(90, "rubble.fill_polygon{{108, 305}, {109, 305}, {109, " + bottom +
                                             "}, {108, " + bottom + "}}"),
                             level);
            match.play();
            EXPECT_THAT(match.play({Carve{{130, 333}, 24}}, 89), IsEmpty());
            ASSERT_TRUE(match.simulation.world().blocked().at({108, 370}));
            EXPECT_EQ(ground_in(match), 0) << is_piece << bottom;
        }
    }
}

TestLevel yard_with_platform() {
    TestLevel level = rules_yard();
    add_platform(level, {40, 200, 160, 2});
    return level;
}

const std::string press_down =
    at_tick(30, "rubble.set_velocity(rubble.spawn('lift', 120, 100, 60, 10), 0, 120)");

TEST(Squeezes, AKinematicPropWaitsRatherThanPressSomeoneThroughAPlatform) {
    RuledMatch match(press_down, yard_with_platform());
    match.play({Join{"ann", Pixel{120, 186}}}, 25);
    const Pixel standing = match.view().characters.at(0).state.centre;
    match.play({}, 120);
    EXPECT_EQ(match.view().characters.at(0).state.centre, standing);
    EXPECT_LT(match.view().props.back().pose.position().y, standing.y);
}

TEST(Squeezes, AKinematicPropWaitsRatherThanPressCratesThroughAPlatform) {
    for (const int crates : {1, 2}) {
        TestLevel level = yard_with_platform();
        for (int i = 1; i <= crates; ++i) level.prop({110, 200 - 20 * i, 20, 20});
        RuledMatch match(press_down, level);
        match.play({}, 150);
        EXPECT_LT(length(match.view().props.at(2).pose.position() - Vec2{120, 190}), 2) << crates;
        EXPECT_NEAR(match.view().props.back().pose.position().y, 195 - 20 * crates, 3) << crates;
    }
}

TEST(Squeezes, ABodyThatIsPutOnACrateDoesNotSendItThroughAPlatform) {
    // The slab starts in the ceiling, and its way out is down, onto a crate of two parts.
    TestLevel level = yard_with_platform().solid({40, 100, 160, 62});
    level.prop({110, 188, 12, 12}).shape.parts = {box_polygon({-6, -6}, {6, 12}),
                                                  box_polygon({0, -6}, {6, 12})};
    RuledMatch match(at_tick(30, "rubble.spawn('ball', 116, 170, 100, 32)"), level);
    match.play({}, 60);
    EXPECT_LT(match.view().props.at(2).pose.position().y, 200);
}

TEST(Squeezes, AKinematicPropPushesACrateAlongAPlatformAndLiftsOneUpThroughIt) {
    TestLevel level = yard_with_platform();
    level.prop({60, 180, 20, 20});
    level.prop({170, 220, 20, 20});
    RuledMatch match(at_tick(1,
                             "rubble.set_velocity(rubble.spawn('lift', 40, 188), 30, 0) "
                             "rubble.set_velocity(rubble.spawn('lift', 180, 250, 30, 16), 0, -50)"),
                     level);
    match.play({}, 120);
    EXPECT_NEAR(match.view().props.at(2).pose.position().x, 118, 3);
    EXPECT_NEAR(match.view().props.at(3).pose.position().y, 132, 3);
}

}  // namespace
}  // namespace rubble
