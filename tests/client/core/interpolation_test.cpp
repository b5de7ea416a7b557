#include "client/core/interpolation.h"

#include <gtest/gtest.h>

namespace rubble {
namespace {

TEST(Interpolation, MovesEachBodyTowardsItsOwnLaterSelf) {
    const View from{.tick = 10, .props = {{.id = 1}, {.id = 2}}, .projectiles = {{.id = 5}}};
    const View to{.tick = 12,
                  .props = {{.id = 2, .pose = {100, -40}}, {.id = 3}},
                  .projectiles = {{.id = 5, .position = {8, 0}}}};
    const View view = interpolate(from, to, 0.25);
    EXPECT_EQ(view.props, (std::vector<PropView>{{.id = 1}, {.id = 2, .pose = {25, -10}}}));
    EXPECT_EQ(view.projectiles[0].position, (Pixel{2, 0}));
}

TEST(Interpolation, TurnsTheShortWayRound) {
    const auto turned = [](double degrees, std::uint16_t block_angle) {
        return View{.seesaws = {{Pose::of({}, degrees)}}, .bursts = {{.blocks = {{.angle = block_angle}}}}};
    };
    const View view = interpolate(turned(170, 1020), turned(-170, 12), 0.75);
    EXPECT_EQ(view.seesaws[0].pose.degrees(), -175);
    EXPECT_EQ(view.bursts[0].blocks[0].angle, 8);
}

TEST(Interpolation, SlidesAWalkerButNotARespawn) {
    const auto standing = [](Tick tick, int x) {
        return View{.tick = tick, .characters = {{.state = {.centre = {x, 0}}}}};
    };
    EXPECT_EQ(interpolate(standing(0, 0), standing(2, 6), 0.5).characters[0].state.centre.x, 3);
    EXPECT_EQ(interpolate(standing(0, 0), standing(2, 600), 0.5).characters[0].state.centre.x, 0);
}

}  // namespace
}  // namespace rubble
