#include <nlohmann/json.hpp>

#include "tests/server/tools/yard.h"

namespace rubble {
namespace {

using RunScenario = Yard;

std::string expect_entry(Tick tick, const std::string& path, const std::string& value) {
    return "[[at]]\ndo = \"expect\"\ntick = " + std::to_string(tick) + "\npath = \"" + path +
           "\"\nvalue = " + value + "\n";
}

TEST_F(RunScenario, ExpectationsFindValuesByKeyIndexNameAndFilter) {
    const Finished ran = run(
        expect_entry(0, "characters.length", "0") + expect_entry(30, "terrain.solid_pixels", "110000") +
        expect_entry(31, "terrain.solid_pixels", "108559") + expect_entry(60, "characters[0].y", "190.0") +
        expect_entry(60, "characters[ann].grounded", "true") + expect_entry(60, "props[-1].name", "\"box\"") +
        expect_entry(120, "props[box].y", "190\ntolerance = 1") + expect_entry(120, "debris.length", "36") +
        expect_entry(120, "events[type=tile_broken][0].tick", "71") +
        expect_entry(120, "events[radius=30].length", "1"));
    EXPECT_EQ(ran.status, 0) << ran.log;
    EXPECT_THAT(ran.output, HasSubstr("met 10 of 10 expectations"));
}

TEST_F(RunScenario, AnExpectationSeesWhatItsPlayerIsShown) {
    folder.write("game.lua",
                 "function rubble.on_join(p) rubble.panel(p, 'power', {type = 'bar', value = 0.5}) end");
    const auto run_for = [&](const std::string& player) {
        return rubble_tools(
            {"run", folder.write("a.toml",
                                 "rules = 'game.lua'\n" + yard_scenario +
                                     expect_entry(9, "panels.power.value", "0.5\nplayer = '" + player + "'") +
                                     expect_entry(9, "panels.length", "0") +
                                     expect_entry(9, "camera.length", "0"))});
    };
    EXPECT_THAT(run_for("ann").output, HasSubstr("met 3 of 3"));
    EXPECT_THAT(run_for("anne").log, HasSubstr("there is no player \"anne\""));
}

TEST_F(RunScenario, EachUnmetExpectationPrintsExpectedAndActual) {
    const Finished ran =
        run(expect_entry(60, "characters[0].y", "188\ntolerance = 1.5") +
            expect_entry(60, "characters[bob].y", "1") + expect_entry(60, "terrain.solid_pixel", "1") +
            expect_entry(60, "characters[0].grounded", "1") + expect_entry(60, "characters[1].y", "1"));
    EXPECT_EQ(ran.status, 1);
    EXPECT_THAT(ran.log,
                testing::ContainsRegex(
                    "yard.toml:[0-9]+: at tick 60, characters.0..y: expected 188 ± 1.5, actual 190\n"));
    EXPECT_THAT(ran.log, HasSubstr("nothing in the list is called \"bob\""));
    EXPECT_THAT(ran.log, HasSubstr("did you mean \"solid_pixels\"?"));
    EXPECT_THAT(ran.log, HasSubstr("expected 1, actual true"));
    EXPECT_THAT(ran.log, HasSubstr("no entry 1 in a list of 1"));
}

class FailingRules : public Yard {
protected:
    /// The rules fail every half second.
    Finished run_with(const std::string& more) const {
        folder.write("game.lua",
                     "local function check(n) assert(n % 30 ~= 0, 'too late') end\n"
                     "local n = 0\nfunction rubble.on_tick() n = n + 1; check(n) end\n");
        return rubble_tools({"run", folder.write("a.toml", "rules = 'game.lua'\n" + yard_scenario + more),
                             "--set", "match.intermission=0.2"});
    }
};

TEST_F(FailingRules, FailTheRunWithATraceback) {
    const Finished ran = run_with("");
    EXPECT_EQ(ran.status, 1);
    EXPECT_THAT(ran.log, testing::ContainsRegex("too late\n *stack traceback:.*game.lua:1.*game.lua:3"));
    EXPECT_EQ(run_with(expect_entry(10, "events[type=script_error].length", "0")).status, 1);
}

TEST_F(FailingRules, PassIfTheScenarioExpectsThem) {
    for (const std::string& entry :
         {expect_entry(35, "events[type=script_error].length", "1"),
          expect_entry(120, "events[type=script_error][0].text", "'game.lua:1: too late'")}) {
        const Finished ran = run_with(entry);
        EXPECT_EQ(ran.status, 0) << ran.log;
    }
}

TEST_F(RunScenario, TheRulesLogGoesToStderrAndTheirReportsAreListed) {
    folder.write("game.lua", R"(function rubble.on_join(player)
        rubble.log("hello", player); rubble.report("came", {who = player}); rubble.next_level("b.toml") end)");
    const std::string game = folder.write("a.toml", "rules = 'game.lua'\n" + yard_scenario);
    const Finished ran = rubble_tools({"run", game});
    EXPECT_THAT(ran.log, testing::ContainsRegex("tick 1: hello.*ann\n"));
    EXPECT_THAT(ran.output,
                testing::StartsWith("tick 1: report came {\"who\":\"ann\"}\ntick 1: next level b.toml\n"));
    EXPECT_TRUE(nlohmann::json::accept(rubble_tools({"run", game, "--json"}).output));
}

TEST_F(RunScenario, AMalformedPathIsBadInput) {
    for (const char* path : {"", "characters[0", "characters[]", "a..b", "a.", ".a", "a]", "a[0]b"}) {
        EXPECT_EQ(run(expect_entry(1, path, "1")).status, 2) << path;
    }
}

TEST_F(RunScenario, StoppingBeforeAnExpectationSaysSo) {
    EXPECT_THAT(run(expect_entry(60, "tick", "60"), {"--ticks", "59"}).log, HasSubstr("after the last tick"));
}

TEST_F(RunScenario, FlagsOverrideTheScenario) {
    const auto state = nlohmann::json::parse(
        run("", {"--set", "debris.blocks_per_side=4", "--ticks", "75", "--json"}).output);
    EXPECT_EQ(state["tick"], 75);
    EXPECT_EQ(state["debris"].size(), 16U);
    EXPECT_NE(run("", {"--seed", "6"}).output, run().output);
}

TEST_F(RunScenario, ReloadingChangesNothing) {
    const std::string plain = run().output;
    EXPECT_EQ(run("", {"--reload-every", "7"}).output,
              plain.substr(0, plain.size() - 1) + "; reloaded 17 times\n");
}

TEST_F(FailingRules, AProfileListsTheirLinesEvenAcrossReloadsAndChangesNothing) {
    const std::string plain = run_with("").output;
    const std::string scenario = folder.write("a.toml", "rules = 'game.lua'\n" + yard_scenario);
    const std::string profiled =
        rubble_tools({"run", scenario, "--set", "match.intermission=0.2", "--profile"}).output;
    EXPECT_THAT(profiled, HasSubstr("game.lua:3  function rubble.on_tick() n = n + 1; check(n) end\n"));
    ASSERT_THAT(profiled, testing::EndsWith(plain));
    EXPECT_THAT(rubble_tools({"run", scenario, "--profile", "--reload-every", "7"}).output,
                testing::StartsWith(profiled.substr(0, profiled.size() - plain.size())));
}

TEST_F(RunScenario, BadFlagsAreBadInput) {
    for (const auto& flags : std::vector<std::vector<std::string>>{{"--ticks", "-1"},
                                                                   {"--ticks", "4294967296"},
                                                                   {"--seed", "18446744073709551616"},
                                                                   {"--ticks", ""},
                                                                   {"--tics", "1"},
                                                                   {"--set", "debris.blocks_per_side=3"},
                                                                   {"extra.toml"}}) {
        EXPECT_EQ(run("", flags).status, 2) << flags.back();
    }
}

TEST_F(RunScenario, ARecordingReplacesAFileOnlyWhenAsked) {
    const std::string file = folder.write("a.rubble", std::string(100'000, 'x'));
    EXPECT_EQ(run("", {"--record", file}).status, 2);
    EXPECT_EQ(bytes_in(file).size(), 100'000U);
    EXPECT_EQ(bytes_in(record("a.rubble", "", {"--overwrite"})), bytes_in(record("b.rubble")));
}

TEST_F(RunScenario, AFullDiskFailsTheRun) {
    const Finished ran = run("", {"--record", "/dev/full"});
    EXPECT_EQ(ran.status, 1);
    EXPECT_THAT(ran.log, HasSubstr("No space left on device"));
}

}  // namespace
}  // namespace rubble
