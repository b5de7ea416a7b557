#include "tests/server/rules/ruled_match.h"

namespace rubble {
namespace {

PlayerCommand says(std::string player, const std::string& text) {
    return {std::move(player), "say", R"({"text":")" + text + R"("})"};
}

TEST(RulesCommands, ArriveInOrderWithTheirArguments) {
    RuledMatch match(R"(
        function rubble.on_join(player) print("join", player) end
        function rubble.on_command(player, name, args) show(player, name, args, math.type(args.count or 0.5)) end
        function rubble.on_signal(name, args) show(name, args) end
        function rubble.on_input(player) print("input", player) end)");
    EXPECT_THAT(match.play({ann_joins, SetInput{"ann", {.move = 1}},
                            PlayerCommand{"ann", "buy", R"({"count":2,"gift":null,"items":["rope",true]})"},
                            Signal{"bonus", R"({"to":{"team":1}})"}, PlayerCommand{"ann", "wave"},
                            PlayerCommand{"nobody", "wave"}}),
                ElementsAre("join ann", "ann buy {count=2 items={1=rope 2=true}} integer",
                            "bonus {to={team=1}}", "ann wave {} float", "input ann"));
}

TEST(RulesCommands, ArgumentsThatAreNoObjectAreIgnored) {
    RuledMatch match("function rubble.on_command(_, name) print(name) end");
    EXPECT_THAT(match.play({ann_joins, PlayerCommand{"ann", "a", "{"}, PlayerCommand{"ann", "b", "[]"},
                            PlayerCommand{"ann", "c", std::string(100'000, '[')}, PlayerCommand{"ann", "d"}}),
                ElementsAre("d"));
}

TEST(RulesCommands, APlayersLastIsHeardBeforeTheyLeave) {
    RuledMatch match(R"(
        function rubble.on_command(player, name) print(name, rubble.player(player).name) end
        function rubble.on_leave(player) print("leave", player) end)");
    EXPECT_THAT(match.play({ann_joins, PlayerCommand{"ann", "bye"}, Leave{"ann"}}),
                ElementsAre("bye ann", "leave ann"));
}

TEST(RulesCommands, MoreThanATickHasStepsForWaitTheirTurn) {
    RuledMatch match(R"(function rubble.on_command(_, name) for _ = 1, 200000 do end print(name) end)");
    std::vector<Command> flood{ann_joins};
    for (const char* name : {"a", "b", "c", "d", "e", "f", "g"})
        flood.emplace_back(PlayerCommand{"ann", name});
    EXPECT_THAT(match.play(flood), ElementsAre("a", "b", "c"));
    EXPECT_THAT(match.play({}, 2), ElementsAre("d", "e", "f", "g"));
}

TEST(RulesCommands, OneThatFailsIsReportedToItsSenderAlone) {
    RuledMatch match(R"(function rubble.on_command(_, _, args) print(100 - args.count) end)");
    EXPECT_THAT(
        match.play({ann_joins, bob_joins, says("bob", "hi"), PlayerCommand{"ann", "buy", R"({"count":1})"}}),
        ElementsAre(HasSubstr("arithmetic on a nil value"), "99"));
    EXPECT_EQ(match.events(EventType::script_error).at(0).player, "bob");
    EXPECT_THAT(match.events(EventType::chat), IsEmpty());
    EXPECT_FALSE(match.view().round.over);
}

TEST(RulesCommands, ThoseAfterOneThatRunsOutOfStepsWaitATick) {
    RuledMatch match(R"(function rubble.on_signal(name) while name == "spin" do end print(name) end)");
    EXPECT_THAT(match.play({Signal{"spin"}, Signal{"paid"}}), ElementsAre(HasSubstr("steps in one tick")));
    EXPECT_THAT(match.play(), ElementsAre("paid"));
}

TEST(Chat, IsShownToAllUnlessTheRulesReturnFalse) {
    RuledMatch match(
        R"(function rubble.on_command(_, _, args) if args.text == "rude" then return false end end)");
    match.play({ann_joins, says("ann", "rude"), says("ann", "hello")});
    EXPECT_THAT(match.events(EventType::chat),
                ElementsAre(Event{.tick = 1, .type = EventType::chat, .player = "ann", .text = "hello"}));
}

TEST(Chat, AfterSlashTIsForTheSpeakersTeamAndSlashHelpIsForNobody) {
    TestLevel level = rules_yard();
    level.settings.match.teams = 2;
    Simulation simulation(level.setup());
    simulation.step(std::vector<Command>{Join{"ann"}, Join{"bob"}, Join{"cy"}});
    simulation.step(
        std::vector<Command>{says("ann", "/t go left"), says("ann", "/t "), says("bob", "/help")});
    const auto told = [](const char* hearer) {
        return Event{.tick = 2, .type = EventType::message, .player = hearer, .by = "ann", .text = "go left"};
    };
    EXPECT_THAT(simulation.events(), ElementsAre(told("ann"), told("cy")));
}

TEST(Chat, NeedsNoRulesAndStaysText) {
    Simulation simulation(rules_yard().setup());
    simulation.step(std::vector<Command>{ann_joins});
    simulation.step(std::vector<Command>{says("ann", R"(a\nb\u001b[2J)"), says("ann", " "), says("eve", "hi"),
                                         PlayerCommand{"ann", "say", R"({"text":5})"},
                                         PlayerCommand{"ann", "shout", R"({"text":"hi"})"},
                                         says("ann", std::string(500, 'x'))});
    ASSERT_EQ(simulation.events().size(), 2U);
    EXPECT_EQ(simulation.events()[0].text, R"(a\nb\x1b[2J)");
    EXPECT_EQ(simulation.events()[1].text, std::string(max_text_bytes, 'x'));
}

TEST(RulesMenus, GoToOnePlayer) {
    const AfterRunning match(
        R"(print(rubble.menu("ann", "buy", "Shop", {"rope", 'a "b"'}), rubble.menu("eve", "buy", "Shop", {})))");
    EXPECT_THAT(match.lines, ElementsAre("true false"));
    EXPECT_THAT(match.events(EventType::menu),
                ElementsAre(Event{.tick = 1,
                                  .type = EventType::menu,
                                  .player = "ann",
                                  .by = "buy",
                                  .text = R"({"choices":["rope","a \"b\""],"title":"Shop"})"}));
}

TEST(RulesMenus, NeedANameThatAClientCanAnswerAndAListOfStrings) {
    EXPECT_THAT(AfterRunning(R"(rubble.menu("ann", "a b", "", {}))").lines,
                ElementsAre(HasSubstr("1 to 32 letters")));
    EXPECT_THAT(AfterRunning(R"(rubble.menu("ann", "a", "", {rope = 1}))").lines,
                ElementsAre(HasSubstr("choices must be a list")));
    EXPECT_THAT(AfterRunning(R"(rubble.menu("ann", "a", "", {{}}))").lines,
                ElementsAre(HasSubstr("a choice must be a string, not a table")));
    EXPECT_THAT(
        AfterRunning(R"(local t = {} for i = 1, 33 do t[i] = "x" end rubble.menu("ann", "a", "", t))").lines,
        ElementsAre(HasSubstr("at most 32 choices")));
}

TEST(RulesReports, AreOneLineOfJson) {
    const AfterRunning match(
        R"(rubble.report("result", {winner = "a\n\"b\"\xff", scores = {3, 1.5}, none = {},
                                                        by_slot = {[2] = true}, big = math.maxinteger}))");
    ASSERT_EQ(match.events(EventType::report).size(), 1U);
    EXPECT_EQ(match.events(EventType::report)[0].by, "result");
    EXPECT_EQ(
        match.events(EventType::report)[0].text,
        R"({"big":9223372036854775807,"by_slot":{"2":true},"none":[],"scores":[3,1.5],"winner":"a\n\"b\")"
        "\xEF\xBF\xBD\"}");
}

TEST(RulesReports, RefuseWhatJsonCannotHold) {
    const auto error_of = [](const std::string& table) {
        return AfterRunning("local t = {} t.t = t rubble.report('r', " + table + ")").lines;
    };
    EXPECT_THAT(error_of("t"), ElementsAre(HasSubstr("nested more than 16 deep, or one holds itself")));
    EXPECT_THAT(error_of("{ratio = 0 / 0}"), ElementsAre(HasSubstr("ratio must be a number")));
    EXPECT_THAT(error_of("{f = print}"),
                ElementsAre(HasSubstr("f must be a number, a string, true, false or a table")));
    EXPECT_THAT(error_of("{[true] = 1}"), ElementsAre(HasSubstr("has a boolean as a key")));
    EXPECT_THAT(error_of("{text = ('x'):rep(20000)}"), ElementsAre(HasSubstr("at most 16384 are allowed")));
}

TEST(RulesReports, ATableThatSharesItsPartsRunsOutOfSteps) {
    EXPECT_THAT(
        AfterRunning(R"(local t = {} for _ = 1, 14 do t = {t, t, t, t, t, t} end rubble.report("r", t))")
            .lines,
        ElementsAre(HasSubstr("more than 1000000 steps")));
}

TEST(RulesLog, IsAnEventOfItsOwnAndNoMessage) {
    const AfterRunning match(R"(rubble.log("a\n", 1, nil, true) rubble.log(("x"):rep(2000)))");
    EXPECT_THAT(match.lines, IsEmpty());
    ASSERT_EQ(match.events(EventType::log).size(), 2U);
    EXPECT_EQ(match.events(EventType::log)[0].text, R"(a\n 1 nil true)");
    EXPECT_EQ(match.events(EventType::log)[1].text.size(), 1000U);
}

TEST(RulesNextLevel, IsAnEventForTheHost) {
    EXPECT_THAT(AfterRunning(R"(rubble.next_level("caves"))").events(EventType::next_level),
                ElementsAre(Event{.tick = 1, .type = EventType::next_level, .text = "caves"}));
    EXPECT_THAT(AfterRunning(R"(rubble.next_level(""))").lines,
                ElementsAre(HasSubstr("name must be printable")));
}

}  // namespace
}  // namespace rubble
