#include <nlohmann/json.hpp>

#include "server/tools/scenario_runner.h"
#include "tests/server/tools/yard.h"

namespace rubble {
namespace {

using Diff = Yard;
using Extract = Yard;
using Info = Yard;

TEST_F(Diff, TwoRunsOfOneScenarioDoNotDiffer) {
    const Finished diff = rubble_tools({"diff", record("a.rubble"), record("b.rubble")});
    EXPECT_EQ(diff.status, 0);
    EXPECT_EQ(diff.output, "no difference in 120 ticks\n");
}

TEST_F(Diff, ShowsTheFirstTickEntityAndFieldWithBothValues) {
    const std::string turn = "[[at]]\ntick = 90\ndo = \"input\"\nplayer = \"ann\"\naim = 45\n";
    const Finished diff = rubble_tools({"diff", record("a.rubble"), record("b.rubble", turn)});
    EXPECT_EQ(diff.status, 1);
    EXPECT_THAT(diff.output, HasSubstr("tick 91: command 0 do: absent against input\n"));
    EXPECT_THAT(diff.output,
                testing::ContainsRegex("tick 91: character \"ann\" aim: -33.[0-9]+ against 45\n"));
}

TEST_F(Diff, NamesTheSettingAndWhereItFirstShows) {
    const Finished diff =
        rubble_tools({"diff", record("a.rubble"), record("b.rubble", "", {"--set", "debris.impulse=100"})});
    EXPECT_THAT(diff.output, HasSubstr("setup debris.impulse: 600 against 100\n"));
    EXPECT_THAT(diff.output, HasSubstr("tick 72: debris of tile 0 block 0 x: "));
}

TEST_F(Diff, AShorterRecordingDiffersInItsLength) {
    const Finished diff =
        rubble_tools({"diff", record("a.rubble"), record("b.rubble", "", {"--ticks", "99"})});
    EXPECT_EQ(diff.output, "last tick: 120 against 99\n");
}

TEST_F(Extract, TheScenarioPlaysTheSameMatchUpToTheTick) {
    const std::string whole =
        record("a.rubble", "[weapons.mortar]\nspeed = 123.456\n", {"--set", "physics.gravity=700.1"});
    ASSERT_EQ(rubble_tools({"extract", whole, "--tick", "100"}).status, 0);
    ASSERT_EQ(rubble_tools({"run", folder / "a.toml", "--record", folder / "b.rubble"}).status, 0);
    EXPECT_EQ(rubble_tools({"diff", whole, folder / "b.rubble"}).output, "last tick: 120 against 100\n");
}

TEST_F(Extract, AMatchWithABotVerifiesAndPlaysAgainWithNoInputsForIt) {
    const std::string whole = record(
        "a.rubble", "[[at]]\ntick = 81\ndo = \"join\"\nplayer = \"hal\"\nx = 150\ny = 190\nbot = true\n",
        {"--ticks", "300"});
    EXPECT_EQ(verify_recording(RecordingFile(whole)).answer, Answer::matched);
    ASSERT_EQ(rubble_tools({"extract", whole}).status, 0);
    const Scenario extracted = load_scenario(folder / "a.toml");
    EXPECT_EQ(extracted.commands.size(), scenario().commands.size() + 1);
    const RunResult again = run_scenario(extracted, {.record = folder / "b.rubble"});
    EXPECT_NE(again.simulation.view().characters.at(1).state.centre.x, 150);
    EXPECT_EQ(rubble_tools({"diff", whole, folder / "b.rubble"}).status, 0);
}

TEST_F(Extract, FromATickItPlaysOnlyWhatFollowsACheckpoint) {
    const std::string file = record("a.rubble", "", {"--checkpoint-every", "0.5"});
    ASSERT_EQ(rubble_tools({"extract", file, "--from", "75", "--tick", "110"}).status, 0);
    const RunResult again = run_scenario(load_scenario(folder / "a.toml"));
    EXPECT_EQ(again.first_tick, 75U);
    EXPECT_EQ(again.simulation.hashes(), run_scenario(scenario(), {.ticks = 110}).simulation.hashes());

    const Finished ran = rubble_tools({"run", folder / "a.toml"});
    EXPECT_THAT(ran.output, HasSubstr("ran 35 ticks"));
    EXPECT_THAT(ran.log, testing::Not(testing::AnyOf(HasSubstr("changes"), HasSubstr("join"))));
    const Finished edited = rubble_tools({"run", folder / "a.toml", "--set", "debris.impulse=100"});
    EXPECT_EQ(edited.status, 0);
    EXPECT_THAT(edited.log, HasSubstr("changes to debris.impulse"));
    EXPECT_THAT(rubble_tools({"run", folder / "a.toml", "--ticks", "10"}).log, HasSubstr("at tick 75"));
    for (const char* from : {"111", "500"})
        EXPECT_EQ(rubble_tools({"extract", file, "--from", from, "--tick", "110", "--overwrite"}).status, 2);
}

TEST_F(Extract, WritesNothingOverAFileOrPastTheEnd) {
    const std::string recording = record("a.rubble");
    EXPECT_EQ(rubble_tools({"extract", recording, "--tick", "121"}).status, 2);
    EXPECT_EQ(rubble_tools({"extract", recording, "-o", folder / "yard.toml"}).status, 2);
    EXPECT_EQ(rubble_tools({"extract", recording, "-o", recording, "--overwrite"}).status, 2);
    EXPECT_EQ(text_of(bytes_in(folder / "yard.toml")), yard_scenario);
    EXPECT_EQ(std::distance(std::filesystem::directory_iterator(folder.path()), {}), 2);
}

TEST_F(Extract, AFullDiskIsAnErrorAndLeavesEveryFileAsItWas) {
    Scenario yard = scenario();
    yard.setup.rules = Script{"long.lua", "--" + std::string(20'000, 'x')};
    run_scenario(yard, {.ticks = 1, .record = folder / "a.rubble"});
    const std::string precious = folder.write("a.toml", "precious");
    const Finished extracted =
        run_program({"prlimit", "--fsize=10000", std::string(RUBBLE_BIN_DIR) + "/rubble-replay", "extract",
                     folder / "a.rubble", "--overwrite"});
    EXPECT_EQ(extracted.status, 2);
    EXPECT_THAT(extracted.log, HasSubstr("long.lua: cannot write it: File too large"));
    EXPECT_EQ(text_of(bytes_in(precious)), "precious");
    std::vector<std::string> left;
    for (const auto& entry : std::filesystem::recursive_directory_iterator(folder.path())) {
        if (entry.is_regular_file()) left.push_back(entry.path().filename());
    }
    EXPECT_THAT(left, testing::UnorderedElementsAre("yard.toml", "a.rubble", "a.toml"));
}

TEST_F(Extract, ModulesGoWhereTheRulesRequireThemAndNowhereElse) {
    Scenario yard = scenario();
    yard.setup.rules = Script{"game.lua", "-- nothing", {{"lib.shop", "return 1"}}};
    run_scenario(yard, {.ticks = 1, .record = folder / "a.rubble"});
    ASSERT_EQ(rubble_tools({"extract", folder / "a.rubble"}).status, 0);
    EXPECT_EQ(text_of(bytes_in(folder / "a-rules/lib/shop.lua")), "return 1");
    yard.setup.rules->modules = {{folder / "outside", "return 1"}};
    run_scenario(yard, {.ticks = 1, .record = folder / "b.rubble"});
    EXPECT_EQ(rubble_tools({"extract", folder / "b.rubble"}).status, 2);
}

TEST_F(Extract, AStrangersNameForTheRulesCannotLeadOutOfTheFolder) {
    Scenario yard = scenario();
    yard.setup.rules = Script{"../../outside.lua", "-- nothing"};
    run_scenario(yard, {.ticks = 1, .record = folder / "a.rubble"});
    EXPECT_THAT(rubble_tools({"extract", folder / "a.rubble"}).output,
                HasSubstr(folder / "a-rules/rules.lua\n"));
}

TEST_F(Info, DescribesARecording) {
    const auto info = nlohmann::json::parse(rubble_tools({"info", record("a.rubble"), "--json"}).output);
    EXPECT_EQ(info["ticks"], 120);
    EXPECT_EQ(info["ending"], "whole");
    EXPECT_EQ(info["seed"], 5);
    EXPECT_EQ(info["objects"], 3);
    EXPECT_EQ(info["file_bytes"], bytes_in(folder / "a.rubble").size());
}

TEST_F(Info, NamesThePlatformRole) {
    EXPECT_THAT(rubble_tools({"info", RUBBLE_SOURCE_DIR "/examples/siege/siege.toml"}).output,
                HasSubstr("\"platform\": platform, "));
}

TEST_F(Info, CountsTheCellsOfALevelsLayersInTheirRoles) {
    const std::string map = RUBBLE_SOURCE_DIR "/../shared/tiled/desert/desert.tmx";
    if (!std::filesystem::exists(map)) GTEST_SKIP() << map << " is absent";
    const auto info =
        nlohmann::json::parse(rubble_tools({"info", "--layer", "Ground=breakable", map, "--json"}).output);
    EXPECT_EQ(info["layers"],
              nlohmann::json::parse(R"([{"name": "Ground", "role": "breakable", "cells": 1600}])"));
}

}  // namespace
}  // namespace rubble
