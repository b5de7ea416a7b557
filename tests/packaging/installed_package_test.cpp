#include <gmock/gmock.h>

#include "tests/support/process.h"

namespace rubble {
namespace {

TEST(InstalledPackage, MakesCTestTestsOfScenariosAndRecordingsAfterItIsMoved) {
    const TemporaryFolder game;
    const Finished installed = run_program({RUBBLE_CMAKE, "--install", std::string(RUBBLE_BIN_DIR) + "/..",
                                            "--component", "server", "--prefix", game / "first"});
    ASSERT_EQ(installed.status, 0) << installed.log;
    std::filesystem::rename(game / "first", game / "moved here");

    const std::string expecting =
        "world = {width = 64, height = 64}\n[[at]]\ntick = 9\ndo = 'expect'\npath = 'tick'\nvalue = ";
    game.write("wrong.toml", expecting + "8");
    ASSERT_EQ(run_program({game / "moved here/bin/rubble-replay", "run",
                           game.write("right.toml", expecting + "9"), "--record", game / "a match.rubble"})
                  .status,
              0);
    game.write("CMakeLists.txt", R"(
        cmake_minimum_required(VERSION 3.25)
        project(game NONE)
        find_package(Rubble 1 REQUIRED COMPONENTS server)
        enable_testing()
        rubble_add_replay_test(right right.toml)
        rubble_add_replay_test(wrong wrong.toml)
        rubble_add_replay_test(match "a match.rubble")
    )");
    const Finished configured = run_program({RUBBLE_CMAKE, "-S", game.path(), "-B", game / "build",
                                             "-DCMAKE_PREFIX_PATH=" + game / "moved here"});
    ASSERT_EQ(configured.status, 0) << configured.log;
    EXPECT_THAT(run_program({RUBBLE_CTEST, "--test-dir", game / "build"}).output,
                testing::ContainsRegex("right \\.+ +Passed.*wrong \\.+\\*+Failed.*match \\.+ +Passed"));
}

}  // namespace
}  // namespace rubble
