#include "client/io/replay_player.h"

#include <gmock/gmock.h>

#include "common/core/files.h"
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
    void pass(milliseconds time) { replay.advance(now += time); }
    double bullet_x() const {
        return static_cast<double>(replay.view().projectiles.at(0).position.x) / subpixels_per_px;
    }

    TemporaryFolder folder;
    ReplayPlayer replay{record_a_bullet(folder)};
    Instant now;
};

TEST_F(ProjectedBullet, SlowMotionMovesBetweenTicksAndAPauseSettlesOnOne) {
    replay.seek(10);
    const double start_x = bullet_x();
    replay.set_speed(0.125);
    pass(milliseconds(0));
    pass(milliseconds(100));
    EXPECT_NEAR(replay.time(), 10.75, 1e-6);
    EXPECT_NEAR(bullet_x(), start_x + 1.5, 0.01);

    replay.set_paused(true);
    pass(milliseconds(100));
    EXPECT_EQ(replay.time(), 11);
    EXPECT_NEAR(bullet_x(), start_x + 2, 0.01);
}

TEST_F(ProjectedBullet, AStallDoesNotSkipAheadAndTheEndHolds) {
    pass(milliseconds(0));
    pass(milliseconds(60'000));
    EXPECT_EQ(replay.time(), 15);
    replay.set_speed(64);
    pass(milliseconds(101));
    EXPECT_TRUE(replay.at_end());
    EXPECT_EQ(replay.time(), 100);
    replay.seek(-5);
    EXPECT_EQ(replay.view().tick, 0U);
}

}  // namespace
TEST(AFlawedRecording, PlaysAsFarAsItIsSoundAndSaysSo) {
    const TemporaryFolder folder;
    const std::string scenario = folder.write("a.toml", "ticks = 2000\nworld = {width = 64, height = 64}");
    const std::string program = RUBBLE_BIN_DIR "/rubble-replay";
    run_program({program, "run", scenario, "--record", folder / "a.rubble"});
    Bytes bytes = read_file(folder / "a.rubble", 1 << 20);
    const auto flaw_of = [](ByteView contents) {
        ReplayPlayer replay(contents);
        replay.play(2000);
        EXPECT_GT(replay.time(), 0);
        return replay.flaw();
    };
    EXPECT_EQ(flaw_of(bytes), "");
    const std::size_t middle = bytes.size() * 3 / 4;
    EXPECT_THAT(flaw_of(ByteView(bytes).first(middle)),
                testing::StartsWith("This recording is cut short at 0:"));
    bytes[middle] ^= 0xff;
    EXPECT_THAT(flaw_of(bytes), testing::StartsWith("This recording is damaged after 0:"));
}

}  // namespace rubble
