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

TEST(ShiverGuard, LetsASeesawRockWidely) {
    ShiverGuard guard;
    for (int i = 0, side = 1; i < 10; ++i, side = -side)
        EXPECT_TRUE(guard.allows({5.0 * side, 9.0 * side}, {4.0 * side, -9.0 * side}));
}

}  // namespace
}  // namespace rubble
