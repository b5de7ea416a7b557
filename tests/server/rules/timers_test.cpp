#include "tests/server/rules/ruled_match.h"

namespace rubble {
namespace {

/// `say` makes a function that prints a word and the tick.
RuledMatch timed_match(const std::string& source) {
    return RuledMatch("local function say(word) return function() print(word, rubble.round().tick) end end " +
                      source);
}

TEST(RulesTimers, GoOffOnTheirTickInTheOrderOfTheirMakingAndBeforeOnTick) {
    RuledMatch match = timed_match(R"(
        rubble.after(0.1, say "after") rubble.every(0.05, say "every") rubble.after(0, say "soon")
        function rubble.on_tick(tick) if tick == 7 then print("tick") end end)");
    EXPECT_THAT(match.play({}, 12),
                ElementsAre("soon 2", "every 4", "after 7", "every 7", "tick", "every 10"));
}

TEST(RulesTimers, OneThatStartsAnotherWithNoDelayWaitsATick) {
    EXPECT_THAT(
        timed_match("local function again() say 'again'() rubble.after(0, again) end again()").play({}, 3),
        ElementsAre("again 1", "again 2", "again 3"));
}

TEST(RulesTimers, CanBeCancelledByThemselvesOrByOneThatIsDueInTheSameTick) {
    RuledMatch match = timed_match(R"(
        local first, second, third
        first = rubble.after(0, function() print(rubble.cancel(first), rubble.cancel(second), rubble.cancel()) end)
        second = rubble.after(0, say "second")
        third = rubble.every(0, function() print(rubble.cancel(third), rubble.cancel(third)) end))");
    EXPECT_THAT(match.play({}, 5), ElementsAre("false true false", "true false"));
}

TEST(RulesTimers, AnErrorCostsOnlyThatCall) {
    RuledMatch match =
        timed_match("rubble.every(0, function() error('oops') end) rubble.after(0, say 'next')");
    EXPECT_THAT(match.play({}, 3), ElementsAre("game.lua:1: oops", "next 2", "game.lua:1: oops"));
}

TEST(RulesTimers, AfterFourRunOutOfStepsTheRestGoFirstInTheNextTick) {
    RuledMatch match = timed_match(
        "for _ = 1, 4 do rubble.every(0, function() while true do end end) end rubble.after(0, say 'late')");
    EXPECT_THAT(match.play({}, 2), testing::AllOf(testing::SizeIs(4), testing::Each(HasSubstr("steps"))));
    EXPECT_EQ(match.play().at(0), "late 3");
}

TEST(RulesTimers, GoOnIntoTheNextRound) {
    RuledMatch match = timed_match("rubble.after(0.05, say 'still')");
    match.play();
    EXPECT_THAT(match.play({Restart{}}, 5), ElementsAre("still 4"));
}

TEST(RulesTimers, ACheckpointKeepsThemWithTheirClosuresAndEditedRulesStartWithNone) {
    const std::string source = R"(
        local count = 0
        for i = 1, 3 do
            local timer
            timer = rubble.every(i / 60, function()
                count = count + i
                rubble.after(0.05, say(timer .. " " .. count))
                if count > 20 then rubble.cancel(timer) end
            end)
        end)";
    RuledMatch unbroken = timed_match(source);
    RuledMatch broken = timed_match(source);
    std::size_t heard = 0;
    Bytes midway;
    for (int tick = 0; tick < 20; ++tick) {
        const Bytes saved = broken.simulation.checkpoint().encode();
        if (tick == 5) midway = saved;
        broken.simulation = Simulation(broken.simulation.setup(), saved, Restore::exact);
        const std::vector<std::string> lines = unbroken.play();
        ASSERT_EQ(broken.play(), lines) << tick;
        heard += lines.size();
    }
    EXPECT_GT(heard, 10U);

    RuledMatch edited("");
    edited.simulation = Simulation(edited.simulation.setup(), midway, Restore::world);
    EXPECT_THAT(edited.play({}, 10), IsEmpty());
}

TEST(RulesTimers, OneThatIsOverHoldsNothing) {
    RuledMatch match(R"(
        local a, b = ("a"):rep(60000), ("b"):rep(60000)
        rubble.after(0.05, function() return a end)
        rubble.cancel(rubble.every(1, function() return b end)))");
    match.play();
    const std::size_t waiting = match.simulation.checkpoint().encode().size();
    match.play({}, 3);
    EXPECT_LT(waiting, 120'000U);
    EXPECT_LT(match.simulation.checkpoint().encode().size(), waiting - 50'000);
}

TEST(RulesTimers, ThereIsALimitAndWrongArgumentsSayWhatWasExpected) {
    EXPECT_THAT(
        RuledMatch("for _ = 1, 4096 do rubble.after(9, print) end print('full') rubble.every(1, print)")
            .play(),
        ElementsAre("full", HasSubstr("4096 timers are running already")));
    expect_errors(
        {{"after(print, 1)", "seconds must be a number from 0 to 1000000, not a function"},
         {"every(1, nil)", "callback must be a function, not nil"},
         {"cancel(print)", "timer must be what rubble.after or rubble.every returned, not a function"}});
}

}  // namespace
}  // namespace rubble
