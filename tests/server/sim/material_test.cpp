#include "tests/server/sim/play.h"
#include "tests/support/furniture.h"

namespace rubble {
namespace {

TEST(PropMaterial, BounceKeepsThatShareOfItsSpeed) {
    TestLevel level = classic_level();
    level.prop({100, -20, 20, 20}).material = add_material(level, {.bounce = 0.7F});
    Play play(level);
    float highest = play.run(40).prop().y;
    for (int tick = 0; tick < 50; ++tick) highest = std::min(highest, play.run(1).prop().y);
    EXPECT_NEAR(190 - highest, 200 * 0.7 * 0.7, 5);
}

TEST(PropMaterial, DensityIsALoadOnASeesaw) {
    const auto speed_with = [](float density) {
        TestLevel level(800, 600);
        level.seesaw({200, 300, 400, 10});
        level.prop({484, 268, 32, 32}).material = add_material(level, {.density = density});
        return Play(level).run(2).speed();
    };
    EXPECT_NEAR(speed_with(1), 10.2, 0.2);
    EXPECT_NEAR(speed_with(3), 30.6, 0.6);
}

TEST(SeesawMaterial, WithoutFrictionItShedsItsCrate) {
    const auto slip_with = [](std::optional<float> friction) {
        TestLevel level(800, 600);
        level.seesaw({200, 300, 400, 10}).material = add_material(level, {.friction = friction});
        level.prop({434, 268, 32, 32});
        Play play(level);
        return play.run(90).on_seesaw(play.prop()).x - 50;
    };
    EXPECT_NEAR(slip_with({}), 0, 1);
    EXPECT_GT(slip_with(0), 30);
}

}  // namespace
}  // namespace rubble
