#include <gtest/gtest.h>

#include "server/sim/seesaws/rule.h"

namespace rubble {
namespace {

TEST(ShiverGuard, StopsASeesawThatKeepsTurningBackUntilItsLoadsChange) {
    ShiverGuard guard;
    Swing swing{10.01, 0};
    int moves = 0;
    for (int tick = 0; tick < 100; ++tick) {
        const double speed = swing.angle_deg > 10 ? -2 : 3;
        const Swing next{swing.angle_deg + speed / 60, speed};
        const bool moved = guard.allows(swing, next);
        swing = moved ? next : Swing{swing.angle_deg};
        moves += moved ? 1 : 0;
    }
    EXPECT_LT(moves, 10);
    EXPECT_TRUE(guard.allows(swing, {11, 20}));
}

TEST(ShiverGuard, StopsASeesawThatCoastsToAndFroBetweenTwoLoads) {
    ShiverGuard guard;
    Swing swing{0, 3};
    for (int tick = 0; tick < 600; ++tick) {
        const double speed = swing.angle_deg > 1 ? -3 : swing.angle_deg < -1 ? 2 : swing.speed_deg_per_s;
        const Swing next{swing.angle_deg + speed / 60, speed};
        swing = guard.allows(swing, next) ? next : Swing{swing.angle_deg};
    }
    EXPECT_EQ(swing.speed_deg_per_s, 0);
    EXPECT_TRUE(guard.is_shivering());
    EXPECT_TRUE(guard.allows({4, 20}, {4.3, 20}));
    EXPECT_FALSE(guard.is_shivering());
}

TEST(ShiverGuard, LetsASeesawRockWidely) {
    ShiverGuard guard;
    for (int i = 0, side = 1; i < 10; ++i, side = -side)
        EXPECT_TRUE(guard.allows({5.0 * side, 9.0 * side}, {4.0 * side, -9.0 * side}));
}

}  // namespace
}  // namespace rubble
