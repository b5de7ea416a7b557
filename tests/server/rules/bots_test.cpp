#include <fmt/core.h>

#include "tests/server/rules/ruled_match.h"
#include "tests/support/furniture.h"

namespace rubble {
namespace {

Join bot_joins(std::string name, Pixel at, int team = 0) {
    return {.player = std::move(name), .at = at, .team = team, .is_bot = true};
}

std::vector<std::string> players_in(const RuledMatch& match) {
    std::vector<std::string> names;
    for (const CharacterView& player : match.view().characters) names.push_back(player.name);
    return names;
}

TestLevel bare_floor() {
    return TestLevel(600, 400).solid({0, 360, 600, 40}).solid({0, 0, 10, 360}).solid({590, 0, 10, 360});
}

TEST(ServerBots, JoinAndLeaveInTheTickAfterTheCall) {
    RuledMatch match(R"(
        function rubble.on_join(name) print("joined", name, rubble.player(name).bot) end
        function rubble.on_leave(name) print("left", name) end
        function rubble.on_tick(tick)
            if tick == 1 then print(rubble.add_bot(), rubble.add_bot(), rubble.add_bot("hal"), rubble.add_bot("ann")) end
            if tick == 1 then print(rubble.remove_bot("bot 2"), rubble.add_bot("hal")) end
            if tick == 2 then print(rubble.remove_bot("hal"), rubble.remove_bot("hal"), rubble.remove_bot("ann")) end
        end)");
    EXPECT_THAT(match.play({ann_joins}), ElementsAre("joined ann nil", "bot 1 bot 2 hal nil", "true nil"));
    EXPECT_THAT(match.play(), ElementsAre("joined bot 1 true", "joined hal true", "true false false"));
    EXPECT_THAT(match.play(), ElementsAre("left hal"));
    EXPECT_THAT(players_in(match), ElementsAre("ann", "bot 1"));
    expect_errors({{"add_bot('')", "name must be 1 to 64 bytes of printable text"},
                   {"add_bot('a\\nb')", "name must be 1 to 64 bytes of printable text"}});
}

TEST(ServerBots, MakeWayForAPersonWhoNeedsTheirPlaceOrTheirName) {
    RuledMatch match("function rubble.on_tick() for _ = 1, 50 do rubble.add_bot() end end", bare_floor());
    match.play({}, 4);
    ASSERT_EQ(match.view().characters.size(), max_characters);
    EXPECT_THAT(match.play({ann_joins, Join{"bot 7"}}), IsEmpty());
    EXPECT_THAT(players_in(match), testing::IsSupersetOf({"ann", "bot 7"}));
    EXPECT_FALSE(match.simulation.is_bot("bot 7"));
    EXPECT_TRUE(match.simulation.is_bot("bot 8"));
}

TEST(ServerBots, AnswerTheirMenus) {
    RuledMatch match(R"(
        function rubble.on_join(name) rubble.menu(name, "class", "Pick", {"miner"}) end
        function rubble.on_command(name, command, args) print(name, command, args.choice) end)");
    EXPECT_THAT(match.play({ann_joins, bot_joins("hal", {200, 290})}, 5), ElementsAre("hal class miner"));
}

TEST(ServerBots, ObeyOnlyAGoalThatTheirPlayerMaySee) {
    const auto ticks_at_goal = [](const char* audience) {
        RuledMatch match(fmt::format("function rubble.on_join(p) rubble.set(p, 'goal_x', 30, {{to = '{0}'}}) "
                                     "rubble.set(p, 'goal_y', 350, {{to = '{0}'}}) end",
                                     audience),
                         bare_floor());
        match.play({bot_joins("hal", {200, 350})});
        int ticks = 0;
        for (int tick = 0; tick < 240; ++tick, match.play())
            ticks += std::abs(match.view().characters[0].state.centre.x - 30) < 10 ? 1 : 0;
        return ticks;
    };
    EXPECT_GT(ticks_at_goal("owner"), 100);
    EXPECT_EQ(ticks_at_goal("server"), 0);
}

TEST(ServerBots, PlayWhicheverCharacterTheyControlAndHuntThoseOfOtherTeams) {
    TestLevel level = bare_floor();
    level.settings.match.teams = 2;
    level.settings.match.spawn_players = false;
    const auto shots_with_a_stranger_of = [&](int team) {
        RuledMatch match(fmt::format(R"(
            function rubble.on_join(name)
                rubble.spawn_character{{x = 450, y = 350, team = {}, health = 10000}}
                rubble.control(name, rubble.spawn_character{{x = 200, y = 350}})
            end
            function rubble.on_fire(name) print(name) end)",
                                     team),
                         level);
        return match.play({bot_joins("hal", {}, 1)}, 480);
    };
    EXPECT_THAT(shots_with_a_stranger_of(2), testing::Contains("hal"));
    EXPECT_THAT(shots_with_a_stranger_of(1), IsEmpty());
}

TEST(ServerBots, GoOnExactlyFromACheckpointAtAnyTickAndStillPlayFromTheWorldAlone) {
    TestLevel level = rules_yard();
    add_platform(level, {100, 270, 80, 4});
    const MatchSetup setup = RuledMatch::setup_of(R"(
        function rubble.on_tick(tick)
            if tick == 1 or tick == 90 then rubble.add_bot() end
            if tick == 40 then rubble.menu("bot 1", "class", "Pick", {"a", "b", "c"}) end
            if tick == 120 then rubble.remove_bot("bot 1") end
        end
        function rubble.on_command(_, _, args) print(args.choice) end)",
                                                  level);
    RuledMatch unbroken(setup);
    RuledMatch reloaded(setup);
    std::vector<Command> commands{bot_joins("hal", {200, 290})};
    for (int tick = 0; tick < 180; ++tick, commands.clear()) {
        ASSERT_EQ(reloaded.play(commands), unbroken.play(commands));
        ASSERT_EQ(reloaded.simulation.hashes(), unbroken.simulation.hashes()) << tick;
        reloaded.simulation = Simulation(setup, reloaded.simulation.checkpoint().encode(), Restore::exact);
    }
    const Bytes checkpoint = unbroken.simulation.checkpoint().encode();
    EXPECT_TRUE(reloaded.simulation.checkpoint().encode() == checkpoint);

    reloaded.simulation = Simulation(
        RuledMatch::setup_of("function rubble.on_input(p) print(p) end function rubble.on_load() end", level),
        checkpoint, Restore::world);
    reloaded.play({}, 2);
    EXPECT_THAT(reloaded.play({}, 240), testing::IsSupersetOf({"hal", "bot 2"}));
}

}  // namespace
}  // namespace rubble
