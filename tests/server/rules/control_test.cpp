#include <nlohmann/json.hpp>

#include "common/world/state_json.h"
#include "tests/server/rules/ruled_match.h"

namespace rubble {
namespace {

nlohmann::json state_of(const RuledMatch& match) {
    return nlohmann::json::parse(
        state_text({match.simulation.setup().settings, match.simulation.world(), match.view()}));
}

/// Each signal runs the function of its name.
RuledMatch with_steps(const std::string& source, const TestLevel& level = rules_yard()) {
    return RuledMatch(source + " function rubble.on_signal(name) _G[name]() end", level);
}

TEST(RulesCharacters, OneThatNobodyDrivesFallsStandsStillAndIsListedWithItsName) {
    AfterRunning match("rubble.spawn_character{x = 250, y = 200, name = 'Mo', health = 30}");
    const nlohmann::json state = (match.play({}, 120), state_of(match));
    ASSERT_EQ(state["characters"].size(), 3U);
    const nlohmann::json& mo = state["characters"][2];
    EXPECT_EQ(std::tuple(mo["name"], mo["player"], mo["x"], mo["y"], mo["health"], mo["grounded"]),
              std::tuple("Mo", "", 250, 290, 30, true));
    EXPECT_EQ(state["characters"][0]["name"], "ann");
    EXPECT_EQ(state["players"].size(), 2U);
    EXPECT_EQ(state["players"][1]["character"], state["characters"][1]["id"]);
}

TEST(RulesCharacters, OneThatNobodyDrivesWeighsOnASeesawAndRidesIt) {
    AfterRunning match("rubble.spawn_character{x = 385, y = 135}");
    match.play({}, 30);
    EXPECT_GT(match.view().seesaws[0].pose.degrees(), 1);
    EXPECT_EQ(match.view().npcs.at(0).state.support, 1U);
}

TEST(RulesCharacters, OneThatTheRulesMadeTakesHitsEarnsNoPointAndDoesNotRespawn) {
    RuledMatch match(
        R"(function rubble.on_start() mo = rubble.spawn_character{x = 130, y = 290, health = 5} end
        function rubble.on_death(death) print(death.character == mo, death.player, death.prop, death.by, rubble.character(mo).alive) end)");
    EXPECT_THAT(match.play({ann_joins, SetInput{"ann", {.fire = true}}}, 120),
                ElementsAre("true nil nil ann false"));
    EXPECT_THAT(match.view().npcs, IsEmpty());
    EXPECT_EQ(match.view().characters[0].score, 0);
}

TEST(RulesCharacters, ADrivenOneWalksAndFiresAndSparesItsTeam) {
    TestLevel yard = rules_yard();
    yard.settings.match.teams = 2;
    RuledMatch match(R"(function rubble.on_start()
            mo = rubble.spawn_character{x = 40, y = 290, team = 1}
            print(rubble.drive(mo, {move = 1, fire = true, aim = 0}), rubble.drive(rubble.player("ann").character, {}))
        end
        function rubble.before_fire(player, _, character) return player == nil and character == mo end
        function rubble.on_hit(hit) print(hit.player) end)",
                     yard);
    EXPECT_THAT(match.play({ann_joins, bob_joins}, 20), ElementsAre("true false"));
    EXPECT_EQ(match.view().npcs[0].state.centre.x, 80);
    EXPECT_THAT(match.play({}, 35),
                testing::AllOf(testing::Contains("bob"), testing::Not(testing::Contains("ann"))));
}

TEST(RulesCharacters, ControlPassesWithThePlayersInputAndLeavesTheOtherStanding) {
    RuledMatch match = with_steps(
        R"(function swap() print(rubble.control("ann", rubble.spawn_character{x = 400, y = 290})) end
                                     function home() rubble.control("ann", rubble.characters()[1].id) end)");
    match.play({ann_joins, SetInput{"ann", {.move = 1}}}, 10);
    EXPECT_THAT(match.play({Signal{"swap"}}, 10), ElementsAre("true"));
    nlohmann::json state = state_of(match);
    EXPECT_EQ(std::tuple(state["characters"][0]["name"], state["characters"][0]["player"],
                         state["characters"][0]["x"]),
              std::tuple("ann", "", 120));
    EXPECT_EQ(std::tuple(state["characters"][1]["player"], state["characters"][1]["x"]),
              std::tuple("ann", 420));
    match.play({Signal{"home"}}, 10);
    EXPECT_EQ(match.view().characters[0].state.centre.x, 140);
    EXPECT_EQ(match.view().npcs.at(0).state.centre.x, 420);
}

TEST(RulesCharacters, APlayerWithNoneKeepsTheirTeamScoreInputAndCommands) {
    TestLevel yard = rules_yard();
    yard.settings.match.spawn_players = false;
    yard.settings.match.teams = 2;
    RuledMatch match(
        R"(function rubble.on_join(player) print(rubble.set_score(player, 4), rubble.set_team(player, 2), rubble.move(player, 0, 0)) end
        function rubble.on_input(_, input) print(input.jump) end
        function rubble.on_command(player) show(rubble.player(player)) end)",
        yard);
    EXPECT_THAT(match.play({ann_joins}), ElementsAre("true true false"));
    EXPECT_THAT(match.play({PlayerCommand{"ann", "look"}, SetInput{"ann", {.jump = true}}}),
                ElementsAre("{account=ann alive=false deaths=0 name=ann score=4 team=2}", "true"));
    const nlohmann::json state = state_of(match);
    EXPECT_THAT(state["characters"], IsEmpty());
    EXPECT_EQ(std::tuple(state["players"][0]["score"], state["players"][0]["character"]),
              std::tuple(4, nullptr));
}

TEST(RulesCharacters, ALeaverTakesOnlyTheirOwnAndANewRoundGivesEachTheirOwnAgain) {
    AfterRunning match(R"(rubble.control("ann", rubble.spawn_character{x = 30, y = 290})
                          rubble.control("bob", rubble.spawn_character{x = 60, y = 290}))");
    const EntityId bobs_own = match.view().npcs.at(1).id;
    match.play({Leave{"ann"}});
    ASSERT_EQ(match.view().npcs.size(), 2U);
    EXPECT_EQ(match.view().npcs[1].state.centre.x, 30);
    match.play({Restart{}});
    EXPECT_THAT(match.view().npcs, IsEmpty());
    EXPECT_EQ(match.view().characters[0].id, bobs_own);
}

TEST(RulesCharacters, CallsForABodyTakeAnIdAndOneCanBeMadeOrRemovedInTheMiddleOfAHit) {
    RuledMatch match = with_steps(R"(
        function go()
            mo = rubble.spawn_character{x = 250, y = 290}
            print(rubble.tune(mo, {height = 30}), rubble.freeze(mo, true), rubble.set_weapons(mo, {"grenade"}),
                  rubble.move(mo, 260, 280), rubble.push(mo, 0, -10), rubble.set(mo, "mood", 1), rubble.set_health(mo, 7),
                  rubble.cast_ray(200, 280, 300, 280).character == mo, rubble.cast_ray(200, 280, 300, 280, mo))
            rubble.explode("bazooka", 260, 280)
            print(#rubble.characters(), rubble.character(mo), rubble.get(mo, "mood"))
        end
        function rubble.before_hit(hit)
            for i = 1, 40 do rubble.spawn_character{x = i, y = 100} end
            rubble.remove(hit.character)
        end)");
    EXPECT_THAT(match.play({Signal{"go"}}),
                ElementsAre("true true true true true true true true nil", "40 nil nil"));
}

TEST(RulesCharacters, AVisitAndAnAttachmentOutlastAChangeOfControl) {
    RuledMatch match = with_steps(R"(
        function rubble.on_start()
            mo = rubble.spawn_character{x = 220, y = 290}
            hat = rubble.spawn("flag", 0, 0)
            rubble.attach(hat, mo, 0, -30)
        end
        function rubble.on_enter(visit) if visit.character then print("enter", visit.character == mo, visit.player) end end
        function rubble.on_exit(visit) if visit.character then print("exit", visit.player) end end
        function take() rubble.control("ann", mo) end)");
    EXPECT_THAT(match.play({ann_joins}), ElementsAre("enter true nil"));
    EXPECT_EQ(match.view().props.back().attached_to, match.view().npcs[0].id);
    EXPECT_THAT(match.play({Signal{"take"}, SetInput{"ann", {.move = 1}}}, 30), ElementsAre("exit ann"));
    EXPECT_EQ(match.view().props.back().carrier, 1);
    EXPECT_EQ(match.view().props.back().pose.position(), (Vec2{280, 260}));
}

TEST(RulesCharacters, AMountedOneGoesWithItsCartAtAnyAngleWhileItsInputReachesTheRules) {
    RuledMatch match = with_steps(R"(
        function rubble.on_join(player) cart = rubble.spawn("lift", 100, 200) print(rubble.mount(player, cart, 0, -12)) end
        function rubble.on_input(_, input) rubble.set_velocity(cart, 60 * input.move, 0, 180 * input.move) end
        function off() print(rubble.mount("ann"), rubble.mount("ann")) end)");
    EXPECT_THAT(match.play({ann_joins}), ElementsAre("true"));
    match.play({SetInput{"ann", {.move = 1, .jump = true}}});
    for (int tick = 0; tick < 59; ++tick) {
        match.play();
        const Vec2 seat = match.view().props.back().pose.frame().to_world({0, -12});
        ASSERT_LT(length(to_vec(match.view().characters[0].state.centre) - seat), 0.75F) << tick;
    }
    EXPECT_EQ(match.view().characters[0].state.centre, (Pixel{160, 212}));
    EXPECT_THAT(match.play({SetInput{"ann", {}}, Signal{"off"}}, 90), ElementsAre("true false"));
    EXPECT_EQ(match.view().characters[0].state.centre.y, 290);
}

TEST(RulesCharacters, AHangingCrateWithARiderComesToRest) {
    AfterRunning match(R"(local crate = rubble.spawn("crate", 200, 100, 14, 14)
        rubble.join("rope", crate, nil, 200, 20, {from_x = 200, from_y = 94})
        rubble.mount("ann", crate, 15, -15))");
    match.play({}, 3'000);
    const double angle = match.view().props.back().pose.degrees();
    for (int tick = 0; tick < 60; ++tick) {
        match.play();
        ASSERT_NEAR(match.view().props.back().pose.degrees(), angle, 0.5);
    }
}

TEST(RulesCharacters, AMountedOneShootsThroughItsSeatAndFallsOffWhenThatGoes) {
    RuledMatch match = with_steps(R"(
        function rubble.on_start() cart = rubble.spawn("lift", 100, 285) rubble.mount("ann", cart) end
        function rubble.on_hit(hit) print(hit.player) end
        function wreck() rubble.remove(cart) end)");
    EXPECT_THAT(match.play({ann_joins, bob_joins, SetInput{"ann", {.fire = true}}}, 10),
                testing::Contains("bob"));
    match.play({Signal{"wreck"}}, 20);
    EXPECT_FALSE(match.view().characters[0].state.mounted);
    EXPECT_EQ(match.view().characters[0].state.centre.y, 290);
}

TEST(RulesCharacters, AllOfItIsKeptByACheckpointAndByItsWorldAlone) {
    AfterRunning match(R"(local mo = rubble.spawn_character{x = 30, y = 290, name = "Mo", health = 12}
        rubble.control("ann", mo) rubble.control("bob", nil)
        rubble.mount(mo, rubble.spawn("lift", 100, 200), 3, -20)
        rubble.drive(rubble.spawn_character{x = 400, y = 290}, {move = -1}))");
    match.play({}, 5);
    const Bytes saved = match.simulation.checkpoint().encode();
    match.play({}, 20);
    const View later = match.view();
    match.play({Restart{}});
    for (const Restore mode : {Restore::exact, Restore::world}) {
        RuledMatch loaded(match.simulation.setup());
        loaded.simulation = Simulation(match.simulation.setup(), saved, mode);
        loaded.play({}, 20);
        EXPECT_TRUE(loaded.view().characters == later.characters && loaded.view().npcs == later.npcs);
        EXPECT_TRUE(loaded.view().attributes == later.attributes);
        loaded.play({Restart{}});
        EXPECT_EQ(loaded.view().characters[1].id, match.view().characters[1].id);
    }
}

TEST(RulesCharacters, WrongArgumentsSayWhatWasExpected) {
    expect_errors(
        {{"spawn_character({x = 1})", "give both x and y, or neither"},
         {"spawn_character({team = 1})", "team is 1, but match.teams is 0"},
         {"spawn_character({hp = 1})", R"(an option must be "x", "y", "name", "team" or "health", not "hp")"},
         {"drive(4, {move = 2})", "move must be a number from -1 to 1, not 2"}});
}

}  // namespace
}  // namespace rubble
