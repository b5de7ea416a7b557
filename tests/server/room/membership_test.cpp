#include "server/room/membership.h"

#include "tests/server/room/arenas.h"

namespace rubble {
namespace {

using testing::ElementsAre;

TEST(Names, AreTrimmedAndMadeUnique) {
    Scenario scenario = scenario_of(quarry_level());
    scenario.commands = {{10'000, Join{"host"}}};
    VirtualMatch match{Room(scenario)};
    for (const char* name : {"ann", " ann ", "", "host", "Zoë"}) match.join({.name = name});
    match.run(0.2);
    EXPECT_THAT(names_in(match.clients[0].view()), ElementsAre("ann", "ann 2", "player", "host 2", "Zoë"));
    EXPECT_EQ(match.clients[1].name(), "ann 2");
}

TEST(Names, ThatDoNotPrintAreRefused) {
    VirtualMatch match(quarry_level());
    for (const char* name : {"a\nb", "\x1b[31m", "\xff\xfe"}) {
        EXPECT_EQ(match.join({.name = name}).reason()->code, DisconnectCode::bad_name);
    }
    EXPECT_FALSE(checked_name(std::string(65, 'a')));
}

TEST(Names, MayHoldJoinersButNotToPassForAnother) {
    VirtualMatch match(quarry_level());
    for (const char* name : {"علی\u200Cرضا", "👩\u200D🚀"})
        EXPECT_EQ(match.join({.name = name}).name(), name);
    for (const char* name : {"ann\u200D", "a\u200Cnn", "\u200C\u200D"})
        EXPECT_FALSE(checked_name(name)) << name;
}

TEST(Names, MakeRoomForTheirNumberBetweenCharacters) {
    const std::string name = std::string(61, 'a') + "€";
    EXPECT_EQ(unique_name(name, [&](const std::string& other) { return other == name; }),
              std::string(61, 'a') + " 2");
}

TEST(Spectators, SeeTheMatchHaveNoCharacterAndAreCountedApart) {
    TestLevel level = quarry_level();
    level.settings.network.max_players = 1;
    level.settings.network.max_spectators = 1;
    VirtualMatch match(level);
    match.join({.name = "a"});
    Client& spectator = match.join({.name = "s", .spectate = true});
    spectator.set_input({.carve = true, .target = {300, 200}});
    match.run(0.5);
    EXPECT_THAT(names_in(spectator.view()), ElementsAre("a"));
    EXPECT_EQ(match.simulation().view().edit_count, 0U);
    EXPECT_EQ(match.join({.spectate = true}).reason()->code, DisconnectCode::full);
}

/// All the slots but two are the scenario's from the start, and one more joins it at tick 100.
Scenario nearly_full_scenario(bool last_is_bot) {
    Scenario scenario = scenario_of(quarry_level());
    scenario.setup.settings.match.spawn_players = false;
    for (std::size_t number = 0; number < max_characters - 2; ++number)
        scenario.commands.push_back({0, Join{.player = std::to_string(number)}});
    scenario.commands.push_back({100, Join{.player = "late", .is_bot = last_is_bot}});
    return scenario;
}

TEST(AScenariosPlayers, KeepTheirSlotsFromPeopleAndFromBots) {
    for (const bool is_bot : {false, true}) {
        VirtualMatch match{Room(nearly_full_scenario(is_bot), {.bots = 2})};
        EXPECT_FALSE(match.join({.name = "ann"}).reason());
        EXPECT_EQ(match.join({.name = "bo"}).reason().value().code, DisconnectCode::full);
        match.run(1.7);
        EXPECT_THAT(names_in(match.simulation().view()), testing::IsSupersetOf({"ann", "late"}));
    }
}

TEST(AScenariosPlayers, TakeTheNewestMembersSlotAfterAChangeOfLevel) {
    VirtualMatch match(quarry_level());
    const Client& first = match.join({.name = "ann"});
    const Client& second = match.join({.name = "bo"});
    match.room.change_level(nearly_full_scenario(false));
    match.run(1.8);
    EXPECT_FALSE(first.reason());
    EXPECT_EQ(second.reason().value().code, DisconnectCode::full);
    EXPECT_THAT(names_in(match.simulation().view()), testing::IsSupersetOf({"ann", "late"}));
}

TEST(Leaving, FreesTheSlotAtOnceAndAKickSaysSo) {
    VirtualMatch match(quarry_level());
    Client& stays = match.join({.name = "a"});
    match.join({.name = "b"}).leave();
    Client& kicked = match.join({.name = "c"});
    EXPECT_TRUE(match.room.kick("c"));
    EXPECT_FALSE(match.room.kick("nobody"));
    match.run(0.5);
    EXPECT_THAT(names_in(stays.view()), ElementsAre("a"));
    EXPECT_EQ(kicked.reason()->code, DisconnectCode::kicked);
    EXPECT_TRUE(match.clients[1].finished());
    EXPECT_EQ(match.room.stats().players, 1);
}

TEST(ChangeOfLevel, DropsNobodyEvenWhenItComesInMidDownload) {
    for (int seed = 1; seed <= 12; ++seed) {
        VirtualMatch match(quarry_level(), seed);
        Client& client = match.join({.name = "a"}, terrible_link);
        match.room.change_level(scenario_of(storm_level(1)));
        match.run(0.05 * seed);
        match.room.change_level(scenario_of(seed % 2 == 0 ? quarry_level() : classic_level()));
        match.room.submit(Carve{{100, 220}, 30});
        match.run(5);
        EXPECT_EQ(client.state(), ClientState::playing);
        EXPECT_TRUE(match.has_servers_ground(client));
        EXPECT_THAT(names_in(client.view()), ElementsAre("a"));
        EXPECT_GT(client.generation(), 1U);
        EXPECT_EQ(client.stats().reconnections, 0U);
    }
}

TEST(Rounds, RestoreTheLevelForEveryClient) {
    VirtualMatch match(quarry_level());
    Client& client = match.join({}, distant_link);
    match.room.submit(Carve{{100, 220}, 30});
    match.room.submit(Shatter{{2, 2, 5, 1}});
    match.run(1);
    match.room.submit(Restart{});
    match.run(1);
    EXPECT_EQ(client.view().round.number, 2U);
    EXPECT_TRUE(client.world().terrain() == client.setup().level->terrain);
    EXPECT_EQ(client.world().breakable_tiles(), 28);
    EXPECT_TRUE(client.view().bursts.empty());
    EXPECT_EQ(client.generation(), 1U);
}

TEST(EmptyRoom, CanStandStillUntilSomeoneComes) {
    VirtualMatch match(Room(scenario_of(quarry_level()), {.pause_when_empty = true}));
    match.run(1);
    EXPECT_EQ(match.simulation().tick(), 0U);
    EXPECT_TRUE(match.room.idle());
    match.join({}).leave();
    EXPECT_TRUE(match.run_until([&] { return match.room.idle(); }, 2));
    EXPECT_TRUE(match.simulation().view().characters.empty());
}

TEST(Members, KeepTheirAddressWhileTheyAreCutOffSoThatABanFindsIt) {
    VirtualMatch match(quarry_level());
    match.join({.name = "a"});
    const Endpoint address = match.room.members().at(0).peer.value();
    match.set_link(0, "loss=100");
    match.run(15);
    EXPECT_FALSE(match.room.members().at(0).connected);
    EXPECT_EQ(match.room.members().at(0).peer, address);
}

TEST(Drain, RefusesNewcomersAndLetsAPlayerWhoWasCutOffComeBack) {
    VirtualMatch match(quarry_level());
    Client& client = match.join({.name = "a"});
    match.draining = true;
    match.set_link(0, "loss=100");
    match.run(15);
    EXPECT_EQ(match.join({.name = "a"}).reason()->code, DisconnectCode::draining);
    EXPECT_EQ(match.join({.spectate = true}).reason()->code, DisconnectCode::draining);
    match.set_link(0, "");
    EXPECT_TRUE(match.run_until([&] { return client.state() == ClientState::playing; }, 5));
    EXPECT_EQ(client.stats().reconnections, 1U);
    EXPECT_THAT(names_in(match.simulation().view()), ElementsAre("a"));
}

TEST(Stop, DoesNotWaitForEverForAClientThatIsGone) {
    VirtualMatch match(quarry_level());
    Client& present = match.join({});
    match.join({});
    match.set_link(1, "loss=100");
    match.room.stop({DisconnectCode::shutting_down});
    match.run(0.5);
    EXPECT_EQ(present.reason()->code, DisconnectCode::shutting_down);
    EXPECT_EQ(match.join({}).reason()->code, DisconnectCode::shutting_down);
    EXPECT_TRUE(match.run_until([&] { return match.room.finished(); }, 11));
}

}  // namespace
}  // namespace rubble
