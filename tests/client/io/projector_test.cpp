#include "client/io/projector.h"

#include <gtest/gtest.h>

#include "tests/support/process.h"

namespace rubble {
namespace {

using std::chrono::milliseconds;

/// A bullet flies 2 px a tick for 100 ticks.
std::string record_a_bullet(const TemporaryFolder& folder) {
    const std::string scenario = folder.write("a.toml", R"(
        ticks = 100
        world = {width = 640, height = 64}
        at = [{tick = 0, do = "shoot", x = 0, y = 10, vx = 120, vy = 0}])");
    run_program(
        {std::string(RUBBLE_BIN_DIR) + "/rubble-replay", "run", scenario, "--record", folder / "a.rubble"});
    return folder / "a.rubble";
}

struct ProjectedBullet : testing::Test {
    void pass(milliseconds time) { projector.advance(now += time); }
    double bullet_x() const {
        return static_cast<double>(projector.view().projectiles.at(0).position.x) / subpixels_per_px;
    }

    TemporaryFolder folder;
    Projector projector{record_a_bullet(folder)};
    Instant now;
};

TEST_F(ProjectedBullet, SlowMotionMovesBetweenTicksAndAPauseSettlesOnOne) {
    projector.seek(10);
    const double start_x = bullet_x();
    projector.set_speed(0.125);
    pass(milliseconds(0));
    pass(milliseconds(100));
    EXPECT_NEAR(projector.time(), 10.75, 1e-6);
    EXPECT_NEAR(bullet_x(), start_x + 1.5, 0.01);

    projector.set_paused(true);
    pass(milliseconds(100));
    EXPECT_EQ(projector.time(), 11);
    EXPECT_NEAR(bullet_x(), start_x + 2, 0.01);
}

TEST_F(ProjectedBullet, AStallDoesNotSkipAheadAndTheEndHolds) {
    pass(milliseconds(0));
    pass(milliseconds(60'000));
    EXPECT_EQ(projector.time(), 15);
    projector.set_speed(64);
    pass(milliseconds(101));
    EXPECT_TRUE(projector.at_end());
    EXPECT_EQ(projector.time(), 100);
    projector.seek(-5);
    EXPECT_EQ(projector.view().tick, 0U);
}

}  // namespace
}  // namespace rubble
