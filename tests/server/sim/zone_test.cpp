#include "tests/server/sim/play.h"
#include "tests/support/furniture.h"

namespace rubble {
namespace {

TestLevel platform_level() {
    TestLevel level = classic_level();
    add_platform(level, {60, 160, 200, 12});
    return level;
}

TEST(Platform, IsJumpedThroughLandedOnAndDroppedThrough) {
    Play play(platform_level());
    play.run(1, {join_at(100, 190), hold({.jump = true})}).run(60, {hold({})});
    EXPECT_EQ(play.centre(), (Pixel{100, 150}));
    EXPECT_TRUE(play.player().state.grounded);
    EXPECT_EQ(play.run(1, {hold({.climb = 1})}).run(60, {hold({})}).centre(), (Pixel{100, 190}));
}

TEST(Platform, StopsNobodyFromTheSideAndNoShot) {
    TestLevel level = classic_level();
    add_platform(level, {120, 185, 40, 15});
    Play play(level);
    EXPECT_EQ(play.run(60, {join_at(100, 190), hold({.move = 1})}).centre(), (Pixel{220, 190}));
    play.run(30, {Shoot{{140, 100}, {0, 600}, weapon("bazooka")}});
    EXPECT_NEAR(play.events.back().at.y, 200, 1);
}

TEST(Platform, ThatSlopesIsWalkedUpAndDown) {
    TestLevel level = classic_level();
    for (int x = 0; x < 200; ++x) add_platform(level, {120 + x, 199 - x / 2, 1, 3});
    Play play(level);
    EXPECT_NEAR(play.run(90, {join_at(100, 190), hold({.move = 1})}).centre().y, 107, 1);
    play.run(1, {hold({.move = -1})});
    for (int tick = 0; tick < 89; ++tick) ASSERT_TRUE(play.run(1).player().state.grounded);
    EXPECT_EQ(play.centre(), (Pixel{100, 190}));
}

TEST(Platform, BearsACrateAndLetsOneRiseThroughIt) {
    TestLevel level = platform_level();
    level.prop({100, -400, 20, 20});
    level.prop({200, 180, 20, 20});
    level.settings.weapons[0].knockback = 450;
    Play play(level);
    play.run(1, {Carve{{210, 204}, 4}}).run(180, {Shoot{{210, 203}, {0, -900}}});
    EXPECT_NEAR(play.prop(0).y, 150, 0.5);
    EXPECT_NEAR(play.prop(1).y, 150, 0.5);
}

TestLevel ladder_level() {
    TestLevel level = classic_level();
    add_zone(level, {90, 40, 20, 160}).climb = true;
    return level;
}

TEST(Ladder, IsClimbedAtWalkingSpeedAndNobodyFalls) {
    Play play(ladder_level());
    EXPECT_EQ(play.run(30, {join_at(100, 190), hold({.climb = -1})}).centre(), (Pixel{100, 130}));
    EXPECT_EQ(play.run(60, {hold({})}).centre(), (Pixel{100, 130}));
    EXPECT_EQ(play.run(10, {hold({.climb = 1})}).centre(), (Pixel{100, 150}));
}

TEST(Ladder, EndsWithTheFeetLevelWithItsTop) {
    Play play(ladder_level().solid({110, 40, 100, 10}));
    EXPECT_EQ(play.run(120, {join_at(100, 190), hold({.climb = -1})}).centre(), (Pixel{100, 30}));
    EXPECT_EQ(play.run(30, {hold({.move = 1})}).centre(), (Pixel{160, 30}));
}

TEST(Ladder, IsLeftByAJump) {
    Play play(ladder_level());
    play.run(5, {join_at(100, 120)}).run(1, {hold({.move = 1, .jump = true})});
    EXPECT_NEAR(play.run(19, {hold({.move = 1})}).centre().y, 64, 2);
    EXPECT_EQ(play.run(60).centre().y, 190);
}

TestLevel pool_level() {
    TestLevel level = TestLevel(550, 600).solid({0, 500, 550, 20}).solid({400, 190, 150, 310});
    add_water(level, {0, 200, 400, 300});
    return level;
}

TEST(Water, ACharacterFloatsDivesSwimsAndJumpsOut) {
    Play play(pool_level());
    EXPECT_NEAR(play.run(300, {join_at(300, 100)}).centre().y, 200, 2);
    EXPECT_NEAR(play.run(60, {hold({.climb = 1})}).centre().y, 265, 15);
    EXPECT_NEAR(play.run(30, {hold({.move = 1, .climb = 1})}).centre().x, 340, 2);
    play.run(1, {hold({.move = 1, .jump = true})});
    for (int tick = 0; tick < 150 && !play.player().state.grounded; ++tick) play.run(1);
    EXPECT_EQ(play.centre().y, 180);
}

TEST(Water, ACrateFloatsByItsDensityAndComesToRest) {
    TestLevel level = pool_level();
    level.prop({20, 100, 80, 20});
    level.prop({120, 300, 80, 20}).material = add_material(level, {.density = 1.5F});
    level.prop({220, 100, 80, 20}).material = add_material(level, {.density = 3});
    Play play(level);
    const std::vector<PropView> afloat = play.run(500).view().props;
    EXPECT_NEAR(play.prop(0).y, 200, 0.5);
    EXPECT_NEAR(play.prop(1).y, 205, 0.5);
    EXPECT_NEAR(play.prop(2).y, 490, 0.5);
    EXPECT_TRUE(play.run(10).view().props == afloat);
}

TEST(Water, APlankThatFallsInOnItsEndLiesFlat) {
    TestLevel level = pool_level();
    level.prop({100, 100, 80, 10}).angle_deg = 70;
    EXPECT_NEAR(Play(level).run(600).view().props[0].pose.degrees(), 0, 2);
}

TEST(Water, SlowsAShot) {
    Play play(pool_level());
    play.run(20, {Shoot{{10, 100}, {900, 0}}, Shoot{{10, 300}, {900, 0}}});
    EXPECT_NEAR(std::floor(play.view().projectiles[0].position.x / double{subpixels_per_px}), 310, 1);
    EXPECT_NEAR(std::floor(play.view().projectiles[1].position.x / double{subpixels_per_px}), 173, 2);
}

TEST(Zone, ScalesGravityForCharactersCratesAndShots) {
    const auto falls = [](float gravity_scale) {
        TestLevel level(550, 600);
        add_zone(level, {0, 0, 550, 600}).gravity_scale = gravity_scale;
        level.settings.weapons[weapon("grenade")].gravity = 1;
        level.prop({200, 290, 20, 20});
        Play play(level);
        play.run(30, {join_at(100, 300), Shoot{{300, 300}, {}, weapon("grenade")}});
        return std::array{play.centre().y - 300, round_to_int(play.prop().y) - 300,
                          play.view().projectiles[0].position.y / subpixels_per_px - 300};
    };
    for (const float scale : {0.25F, 0.0F, -1.0F}) {
        for (const int fallen : falls(scale)) EXPECT_NEAR(fallen, 125 * scale, 3) << scale;
    }
}

}  // namespace
}  // namespace rubble
