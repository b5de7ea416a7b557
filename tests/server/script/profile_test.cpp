#include "server/script/profile.h"

#include "tests/server/script/script_run.h"

namespace rubble {
namespace {

TEST(ScriptProfile, GivesEachLineItsInstructionsAndThePricesOfItsCalls) {
    ScriptRun run(
        "local spin = require 'spin'\n"
        "function host.on_tick()\n"
        "    spin()\n"
        "    pcall(type, 1)\n"
        "end\n",
        1, {{"spin", "return function()\n  for _ = 1, 1000 do end\nend"}});
    ScriptProfile profile;
    run.sandbox.profile_into(profile);
    ASSERT_EQ(run.play(10), "");
    const auto steps_of = [&](const ScriptProfile::Place& place) {
        return static_cast<double>(profile.lines.at(place).steps);
    };
    EXPECT_NEAR(steps_of({"spin.lua", 1, 2}), 10'000, 100);
    EXPECT_NEAR(steps_of({"game.lua", 2, 4}), 2'100, 150);
    EXPECT_EQ(steps_of({"game.lua", 2, 3}), 20);
    EXPECT_NEAR(static_cast<double>(profile.most_steps_in_a_tick), 1'220, 30);
    EXPECT_THAT(profile_text(profile),
                testing::ContainsRegex("allowed\n +100.. +8....  spin.lua:1  return function..\n"
                                       " +100.. +8....      spin.lua:2  for _ = 1, 1000 do end\n"));
}

TEST(ScriptProfile, ChangesNeitherTheStepsThatAreChargedNorWhereTheyRunOut) {
    const std::string source = R"(
        local count = 0
        local step = coroutine.wrap(function(...) while true do for _ = 1, 37 do end coroutine.yield(...) end end)
        function host.on_tick(tick)
            for _ = 1, tick * 13 do count = count + #{step(1, 2)} end
            print(count)
            while tick == 5 do pcall(function() count = count + #("x"):rep(9999) end) end
        end)";
    ScriptRun plain(source);
    ScriptRun profiled(source);
    ScriptProfile profile;
    profiled.sandbox.profile_into(profile);
    ASSERT_EQ(plain.play() + profiled.play(), "");
    for (int tick = 1; tick < 8; ++tick) {
        EXPECT_EQ(profiled.tick(tick), plain.tick(tick));
        EXPECT_EQ(profiled.sandbox.steps_left(), plain.sandbox.steps_left()) << tick;
    }
}

}  // namespace
}  // namespace rubble
