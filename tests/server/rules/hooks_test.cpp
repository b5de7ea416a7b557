#include "common/core/error.h"
#include "tests/server/rules/ruled_match.h"

namespace rubble {
namespace {

/// Rules that show each call of some hooks, and then do whatever else is given.
std::string showing(std::initializer_list<std::string_view> hooks, std::string rest = {}) {
    for (const std::string_view hook : hooks)
        rest += fmt::format(" function rubble.on_{0}(...) show('{0}', ...) end", hook);
    return rest;
}

TEST(RulesHooks, AMatchBeginsWithTheScriptThenItsRoundThenItsPlayers) {
    RuledMatch match(showing({"start", "join", "spawn", "tick", "leave"}, "print('loaded')"));
    EXPECT_THAT(match.play({ann_joins}),
                ElementsAre("loaded", "start 1", "join ann", "spawn ann 4", "tick 1"));
    EXPECT_THAT(match.play({bob_joins, Leave{"ann"}}),
                ElementsAre("join bob", "spawn bob 5", "leave ann", "tick 2"));
}

TEST(RulesHooks, TheListOfPlayersHoldsOnlyThoseWhoWereAnnounced) {
    RuledMatch match(
        "function rubble.on_start() print(#rubble.players()) end "
        "function rubble.on_join(name) print(name, #rubble.players()) end");
    EXPECT_THAT(match.play({ann_joins, bob_joins}), ElementsAre("0", "ann 1", "bob 2"));
}

TEST(RulesHooks, SomeoneWhoComesAndGoesWithinATickIsNeverAnnounced) {
    RuledMatch match(showing({"join", "spawn", "leave"}));
    match.play({bob_joins});
    EXPECT_THAT(match.play({ann_joins, Leave{"ann"}}), IsEmpty());
    EXPECT_THAT(match.play({Leave{"bob"}, bob_joins}), ElementsAre("leave bob", "join bob", "spawn bob 6"));
}

TEST(RulesHooks, TheScriptKeepsItsStateFromRoundToRound) {
    TestLevel yard = rules_yard();
    yard.settings.match.round_time = yard.settings.match.intermission = 0.1;
    RuledMatch match(showing({"end", "spawn"},
                             "local starts = 0 function rubble.on_start(round) "
                             "starts = starts + 1 print('start', round, starts) end"),
                     yard);
    EXPECT_THAT(match.play({ann_joins}, 12),
                ElementsAre("start 1 1", "spawn ann 4", "end ann", "start 2 2", "spawn ann 4"));
    EXPECT_THAT(match.play({Restart{}}), ElementsAre("start 3 3", "spawn ann 4"));
}

TEST(RulesHooks, InputIsToldWhenItChangesAndBeforeItActs) {
    RuledMatch match(showing({"fire"}, R"(function rubble.on_input(name, input, previous)
        show(name, input, previous.fire)
        rubble.freeze(name, input.move ~= 0)
    end)"));
    const Input input{.move = 1, .fire = true, .aim = aim_of_degrees(-90), .weapon = 1, .target = {3, 4}};
    EXPECT_THAT(
        match.play({ann_joins, SetInput{"ann", input}}, 5),
        ElementsAre("ann {aim=-90 carve=false climb=0 fire=true jump=false move=1 target_x=3 target_y=4 "
                    "weapon=bazooka} false"));
    EXPECT_EQ(match.view().characters[0].state.centre.x, 100);
    EXPECT_THAT(match.play({SetInput{"ann", input}}), IsEmpty());
    EXPECT_THAT(match.play({SetInput{"ann", {.fire = true, .weapon = 200}}}),
                ElementsAre(testing::EndsWith("target_y=0} true"), "fire ann bullet 4"));
}

TEST(RulesHooks, HitsAndDeathsSayWhoOrWhatAndByWhom) {
    TestLevel yard = rules_yard();
    yard.settings.character.health = 10;
    yard.level.props[1].health = 10;
    RuledMatch match(showing({"hit", "death"}), yard);
    EXPECT_THAT(match.play({ann_joins, bob_joins, SetInput{"ann", {.fire = true}}}, 6),
                ElementsAre("hit {by=ann character=5 hit_points=10 player=bob x=150 y=290}",
                            "death {by=ann character=5 player=bob x=150 y=290}"));
    EXPECT_THAT(
        match.play({Leave{"ann"}, Shoot{{560, 200}, {0, 6000}}}),
        ElementsAre(StartsWith("hit {hit_points=10 prop=3 x=560"), StartsWith("death {prop=3 x=560")));
}

TEST(RulesHooks, FallingOutIsOneDeathForAPlayerAndForAProp) {
    RuledMatch match("function rubble.on_death(death) print(death.player, death.prop) end");
    EXPECT_THAT(match.play({ann_joins, Carve{{100, 350}, 70}}, 60), ElementsAre("ann nil"));
    EXPECT_THAT(
        match.play({Leave{"ann"}, Carve{{470, 350}, 80}, Carve{{505, 300}, 30}, Carve{{510, 400}, 60}}, 90),
        ElementsAre("nil 2"));
}

TEST(RulesHooks, WhatAHookCausesIsToldAfterItReturnsAndInTheSameTick) {
    RuledMatch match(R"(function rubble.on_tile_broken(column, row, layer)
        rubble.shatter(column + 1, row)
        print(column, row, layer)
    end)");
    EXPECT_THAT(match.play({Shatter{{1, 1, 1, 1}}}), ElementsAre("1 1 tiles", "2 1 tiles", "3 1 tiles"));
}

TEST(RulesHooks, APlayerEntersAndExitsAZoneOnce) {
    RuledMatch match(showing({"enter", "exit"}));
    EXPECT_THAT(
        match.play({bob_joins, SetInput{"bob", {.move = 1}}}, 100),
        ElementsAre("enter {character=4 player=bob zone=goal}", "exit {character=4 player=bob zone=goal}"));
}

TEST(RulesHooks, AZoneIsItsOutlineAndNotItsBox) {
    TestLevel yard = rules_yard();
    yard.level.zones = {{"corner", {{80, 200}, {180, 200}, {180, 300}}}};
    RuledMatch match(showing({"enter"}), yard);
    EXPECT_THAT(match.play({ann_joins, Join{"bob", Pixel{175, 290}}}),
                ElementsAre("enter {character=5 player=bob zone=corner}"));
}

TEST(RulesHooks, ANewRoundEmptiesZonesAndTouchesWithoutACall) {
    RuledMatch match(showing({"enter", "exit", "touch", "untouch"}, R"(function rubble.on_start()
        rubble.move("ann", 220, 290) rubble.spawn("flag", 220, 308)
    end)"));
    EXPECT_THAT(match.play({ann_joins}),
                ElementsAre("enter {character=4 player=ann zone=goal}", "touch 5 ann 4"));
    EXPECT_THAT(match.play({Restart{}}),
                ElementsAre("enter {character=4 player=ann zone=goal}", "touch 8 ann 4"));
}

TEST(RulesHooks, ASpawnIsNotToldOfSomeoneWhoHasLeftSince) {
    RuledMatch match(showing({"spawn", "leave"}));
    match.play({ann_joins});
    EXPECT_THAT(match.play({Restart{}, Leave{"ann"}}), ElementsAre("leave ann"));
}

TEST(RulesHooks, ATargetOutOfRangeIsToldAsTheNearestInRange) {
    RuledMatch match("function rubble.on_input(_, input) print(input.target_x, input.target_y) end");
    EXPECT_THAT(match.play({ann_joins, SetInput{"ann", {.target = {200'000, -200'000}}}}),
                ElementsAre("100000 -100000"));
}

TEST(RulesHooks, LeavingDyingAndBeingRemovedAllExitAZone) {
    RuledMatch match(showing({"enter", "exit", "leave"}, R"(function rubble.on_tick(tick)
        if tick == 1 then rubble.spawn("crate", 240, 295, 10, 10) end
        if tick == 4 then rubble.remove(6) rubble.hurt("bob", 1000) end
    end)"));
    EXPECT_THAT(match.play({Join{"ann", Pixel{205, 290}}, Join{"bob", Pixel{220, 290}}}, 2),
                ElementsAre("enter {character=4 player=ann zone=goal}",
                            "enter {character=5 player=bob zone=goal}", "enter {prop=6 zone=goal}"));
    EXPECT_THAT(match.play({Leave{"ann"}}, 3),
                ElementsAre("exit {character=4 player=ann zone=goal}", "leave ann",
                            "exit {character=5 player=bob zone=goal}", "exit {prop=6 zone=goal}"));
}

TEST(RulesHooks, AZoneIsItsOutlineAndNotTheBoxAroundIt) {
    TestLevel yard = rules_yard();
    yard.level.zones[0].outline = {{90, 280}, {160, 280}, {160, 300}};
    EXPECT_THAT(RuledMatch(showing({"enter"}), yard).play({ann_joins, bob_joins}),
                ElementsAre("enter {character=5 player=bob zone=goal}"));
}

TEST(RulesErrors, AScriptThatDoesNotCompileIsBadInput) {
    EXPECT_THAT([] { RuledMatch("\nif then"); },
                testing::ThrowsMessage<InputError>(StartsWith("game.lua:2: unexpected symbol")));
}

TEST(RulesErrors, OneCostsOnlyItsCall) {
    for (const char* fault : {"error('oops')", "while true do end", "local function f() f() end f()"}) {
        RuledMatch match(showing({"hit", "end"}, fmt::format(R"(local count = 0
            function rubble.on_start() rubble.publish("flag", 1) rubble.set("ann", "gold", 5) end
            function rubble.on_signal() count = count + 1 rubble.hurt("ann", 1) {} end
            function rubble.on_tick() for _ = 1, 900000 do end print(count, rubble.get("ann", "gold")) end)",
                                                             fault)));
        match.play({ann_joins});
        EXPECT_THAT(match.play({Signal{"fail"}}),
                    ElementsAre(StartsWith("game.lua:3: "), StartsWith("hit"), "1 5"));
        EXPECT_THAT(match.simulation.script_tracebacks(), ElementsAre(StartsWith("stack traceback:")));
        EXPECT_EQ(match.events(EventType::script_error).at(0).player, "");
        EXPECT_THAT(match.play(), ElementsAre("1 5"));
        EXPECT_THAT(match.simulation.script_tracebacks(), IsEmpty());
        EXPECT_FALSE(match.view().round.over);
        EXPECT_EQ(match.view().values.size(), 1U);
    }
}

TEST(RulesErrors, OneInTheFileItselfKeepsTheHooksAboveIt) {
    EXPECT_THAT(RuledMatch(showing({"start"}) + " error('oops')" + showing({"tick"})).play({}, 2),
                ElementsAre("game.lua:1: oops", "start 1"));
}

TEST(RulesErrors, AHookThatFailsForEveryoneIsNotReportedWithoutEnd) {
    std::vector<Command> joins;
    joins.reserve(20);
    for (int i = 0; i < 20; ++i) joins.emplace_back(Join{fmt::format("p{}", i)});
    for (const auto& [fault, errors] : {std::pair{"error()", 16U}, {"while true do end", 4U}}) {
        RuledMatch match(fmt::format(
            "function rubble.on_spawn() {} end function rubble.on_tick() print(#rubble.players()) end",
            fault));
        EXPECT_EQ(match.play(joins).back(), "20");
        EXPECT_EQ(match.events(EventType::script_error).size(), errors);
    }
}

TEST(RulesErrors, AScriptThatIsOutOfMemoryBeginsTheNextRoundAfreshWithItsState) {
    RuledMatch match(showing({"join"}, R"(local hoard, block = {}, ("x"):rep(65000)
        function rubble.on_start() rubble.state.rounds = (rubble.state.rounds or 0) + 1 print(rubble.state.rounds, #hoard) end
        function rubble.on_signal() for _ = 1, 300 do hoard[#hoard + 1] = block .. #hoard end end)"));
    match.play({ann_joins, Signal{"leak"}});
    EXPECT_THAT(match.play({Signal{"leak"}}), ElementsAre(HasSubstr("more than 16 MiB")));
    EXPECT_THAT(match.play({Restart{}}), ElementsAre("2 0", "join ann"));
}

TEST(RulesErrors, OneReplaysTheSameAndLeavesOtherMatchesAlone) {
    const std::string source = R"(local dug = 0
        function rubble.on_tick()
            while #rubble.players() > 0 do dug = dug + 1 rubble.carve(math.random(640), 300 + dug % 99, 2) end
        end)";
    RuledMatch first(source);
    RuledMatch second(source);
    RuledMatch empty(source);
    const std::vector<std::string> error = first.play({ann_joins}, 3);
    EXPECT_EQ(error,
              std::vector<std::string>(3, "game.lua:3: the script took more than 1000000 steps in one tick"));
    EXPECT_THAT(empty.play({}, 3), IsEmpty());
    EXPECT_FALSE(empty.view().round.over);
    EXPECT_EQ(second.play({ann_joins}, 3), error);
    EXPECT_EQ(second.simulation.hashes(), first.simulation.hashes());
}

TEST(RulesErrors, HooksThatKeepCausingEachOtherRunOutOfSteps) {
    RuledMatch match(R"(function rubble.on_join(name) rubble.hurt(name, 1) end
        function rubble.on_hit(hit) rubble.set_health(hit.player, 9) rubble.hurt(hit.player, 1) rubble.hurt(hit.player, 1) end)");
    EXPECT_THAT(match.play({ann_joins}),
                testing::AllOf(testing::SizeIs(4), testing::Each(HasSubstr("steps in one tick"))));
    EXPECT_THAT(match.play(), IsEmpty());
}

TEST(RulesErrors, ALongOrUnprintableMessageIsMadeFitToSend) {
    EXPECT_THAT(RuledMatch("error('\\27' .. ('x'):rep(999))").play(),
                ElementsAre("game.lua:1: \\x1b" + std::string(184, 'x')));
}

TEST(Rules, ThatDoNothingChangeNothing) {
    RuledMatch ruled("function rubble.on_tick() rubble.players() end");
    Simulation plain(rules_yard().setup());
    const std::vector<Command> commands{ann_joins, SetInput{"ann", {.move = 1, .fire = true, .weapon = 1}},
                                        Shatter{{1, 1, 3, 1}}};
    ruled.play(commands, 120);
    for (plain.step(commands); plain.tick() < 120;) plain.step();
    EXPECT_EQ(ruled.simulation.hashes(), plain.hashes());
}

}  // namespace
}  // namespace rubble
