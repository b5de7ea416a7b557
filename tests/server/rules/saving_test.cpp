#include <map>
#include <set>

#include "tests/server/rules/ruled_match.h"

namespace rubble {
namespace {

void reload(RuledMatch& match) {
    match.simulation =
        Simulation(match.simulation.setup(), match.simulation.checkpoint().encode(), Restore::exact);
}

void edit_rules(RuledMatch& match, const std::string& source) {
    MatchSetup setup = match.simulation.setup();
    setup.rules = RuledMatch::setup_of(source, rules_yard()).rules;
    match.simulation = Simulation(std::move(setup), match.simulation.checkpoint().encode(), Restore::world);
}

const std::string showing_arrivals = R"(
    for hook in ("start join spawn leave input enter exit touch untouch"):gmatch("%a+") do
        rubble["on_" .. hook] = function(first) print(hook, type(first) == "table" and first.zone or first) end
    end )";

/// Ann has stood in the goal, on a flag, for some ticks.
RuledMatch match_with_gold() {
    RuledMatch match(R"(
        function rubble.on_start() rubble.set(rubble.spawn("flag", 220, 308), "worth", 3) end
        function rubble.on_join(player) rubble.state.gold = {[player] = 7} rubble.set(player, "ammo", 2) end)");
    match.play({Join{"ann", Pixel{220, 290}}, SetInput{"ann", {.aim = 5}}}, 3);
    return match;
}

TEST(SavedRules, LoadedAtEveryTickTheyAreToldWhatUnbrokenOnesAre) {
    const std::string source = showing_arrivals + R"(
        local signals = 0
        function rubble.on_load() print("load") end
        function rubble.on_signal(name)
            for _ = 1, 300000 do end
            signals = signals + 1
            print(name, signals, math.random(99), {}, rubble.spawn("flag", 180 + 20 * signals, 308))
        end
        function rubble.on_command(player, name) print(player, name) end)";
    RuledMatch unbroken(source);
    RuledMatch broken(source);
    const std::map<int, std::vector<Command>> commands{
        {0, {Join{"ann", Pixel{185, 290}}, SetInput{"ann", {.move = 1}}}},
        {3, {Signal{"a"}, Signal{"b"}, Signal{"c"}, PlayerCommand{"ann", "wave"}, Signal{"d"}, Signal{"e"}}},
        {20, {Leave{"ann"}, bob_joins}},
        {22, {Restart{}}}};
    std::set<std::string> hooks;
    for (int tick = 0; tick < 25; ++tick) {
        const std::vector<Command> now = commands.contains(tick) ? commands.at(tick) : std::vector<Command>();
        reload(broken);
        const std::vector<std::string> lines = unbroken.play(now);
        ASSERT_EQ(broken.play(now), lines) << tick;
        for (const std::string& line : lines) hooks.insert(line.substr(0, line.find(' ')));
    }
    EXPECT_THAT(hooks, testing::IsSupersetOf({"e", "ann", "enter", "exit", "touch", "untouch", "leave"}));
    EXPECT_FALSE(hooks.contains("load"));
}

TEST(SavedRules, EditedOnesGetTheirStateAndOnLoadAndNothingElse) {
    for (const bool is_saved_again_at_once : {false, true}) {
        RuledMatch match = match_with_gold();
        edit_rules(match, showing_arrivals + R"(
            local gold = rubble.state.gold.ann
            function rubble.on_load()
                print("load", gold, #rubble.players(), rubble.get("ann", "ammo"), rubble.get(5, "worth"))
            end)");
        if (is_saved_again_at_once) reload(match);
        EXPECT_THAT(match.play({}, 3), ElementsAre("load 7 1 2 3"));
        EXPECT_THAT(match.play({Leave{"ann"}}), ElementsAre("exit goal", "untouch 5", "leave ann"));
        EXPECT_THAT(match.play({Restart{}}), ElementsAre("start 2"));
    }
}

TEST(SavedRules, EditedOnesWithoutOnLoadAreToldWhoIsThere) {
    RuledMatch match = match_with_gold();
    edit_rules(match, showing_arrivals);
    EXPECT_THAT(match.play({}, 3), ElementsAre("join ann", "input ann", "enter goal", "touch 5"));
}

TEST(SavedRules, EditedBeforeTheFirstTickTheyStart) {
    RuledMatch match("");
    edit_rules(match, showing_arrivals + "function rubble.on_load() print('load') end");
    EXPECT_THAT(match.play(), ElementsAre("start 1"));
}

TEST(SavedRules, ARemovedSecretStaysOneAcrossAnEdit) {
    RuledMatch match(
        "function rubble.on_join(p) rubble.set(p, 'card', 1, {to = 'owner'}) rubble.set(p, 'card') end");
    match.play({ann_joins});
    edit_rules(match, "function rubble.on_load() rubble.set('ann', 'card', 2) end");
    EXPECT_THAT(match.play(), IsEmpty());
    EXPECT_EQ(match.view().attributes.find("ann")->values.at("card").visibility, Visibility::owner);
}

TEST(SavedRules, ASuspendedCoroutineLeavesOnlyTheirState) {
    RuledMatch match(
        "rubble.state.n = (rubble.state.n or 0) + 1 job = coroutine.wrap(coroutine.yield) job()");
    match.play();
    EXPECT_FALSE(match.simulation.can_checkpoint_exactly());
    EXPECT_FALSE(match.simulation.checkpoint().is_exact());
    edit_rules(match, "print(rubble.state.n, job)");
    EXPECT_THAT(match.play(), ElementsAre("1 nil"));
}

TEST(RulesState, IsHandedToTheNextLevelAlsoThroughOneWithoutRules) {
    Simulation without_rules(rules_yard().setup());
    without_rules.inherit_rules_state(match_with_gold().simulation.rules_state());
    without_rules.step();
    RuledMatch next("function rubble.on_start() show(rubble.state) end");
    next.simulation.inherit_rules_state(without_rules.rules_state());
    reload(next);
    EXPECT_THAT(next.play(), ElementsAre("{gold={ann=7}}"));
}

TEST(RulesState, WhatIsNotPlainDataIsAnErrorInItsTick) {
    EXPECT_THAT(AfterRunning("rubble.state.doors = {{open = print}}").lines,
                ElementsAre(StartsWith("game.lua: rubble.state.doors[1].open is a function")));
}

}  // namespace
}  // namespace rubble
