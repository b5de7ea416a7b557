#include <csignal>

#include <gmock/gmock.h>

#include "common/core/files.h"
#include "common/core/png.h"
#include "tests/end_to_end/relay.h"
#include "tests/end_to_end/test_server.h"

namespace rubble {
namespace {

using testing::HasSubstr;

const Words three_names{"ann", "bo", "cy"};

Words bot_named(const std::string& name) {
    return {"--bot", "--name", name, "--seed", std::to_string(name[0])};
}

bool all_three_fired(const Spectator& spectator) {
    return std::ranges::all_of(
        three_names, [&](const std::string& name) { return spectator.seen(EventType::fired, name) > 0; });
}

Finished visit_briefly(const std::string& address, const Words& arguments = {}) {
    return run_program(joined({client_program, address, "--headless", "--seconds", "0"}, arguments));
}

TEST(RealMatch, ThreeClientsCarveShootAndRideAndEndWithTheServersWorld) {
    TestServer server;
    Spectator& spectator = server.watch();
    for (const std::string& name : three_names) server.join(bot_named(name));
    bool ridden = false;
    ASSERT_TRUE(spectator.watch_until([&] {
        const View& view = spectator.view();
        for (const CharacterView& character : view.characters) {
            ridden = ridden || (character.state.support == 1 && std::abs(view.seesaws[0].pose.degrees()) > 1);
        }
        return ridden && all_three_fired(spectator) && spectator.seen(EventType::tile_broken) > 0 &&
               spectator.world().terrain_pixels() < 640 * 90;
    }));
    const nlohmann::json state = server.end_and_compare(SIGINT);
    EXPECT_LT(state["tiles"]["breakable"], 8);
    EXPECT_EQ(state["characters"].size(), 3U);
}

TEST(RealMatch, TheSameOnTiledsDesertMap) {
    const std::string map = RUBBLE_SOURCE_DIR "/../shared/tiled/desert/desert.tmx";
    if (!std::filesystem::exists(map)) GTEST_SKIP() << "Tiled's example map is not at " << map;
    TestServer server({map, "--layer", "Ground=breakable"});
    Spectator& spectator = server.watch();
    for (const std::string& name : three_names) server.join(bot_named(name));
    ASSERT_TRUE(spectator.watch_until(
        [&] { return all_three_fired(spectator) && spectator.seen(EventType::tile_broken) >= 5; }));
    EXPECT_LE(server.end_and_compare(SIGTERM)["tiles"]["breakable"], 1595);
}

TEST(RealMatch, ConvergesThroughALossyRelayThatChangesItsPort) {
    TestServer server;
    Spectator& spectator = server.watch();
    std::list<LossyRelay> relays;
    for (const std::string& name : three_names) {
        NetworkConditions conditions =
            parse_network_conditions("rtt=200,jitter=50,loss=20,duplicate=5,mtu=1280");
        conditions.seed = relays.size();
        const std::string through = relays.emplace_back(server.port, conditions).address();
        server.clients.emplace_back(
            joined({client_program, through, "--headless", "--json"}, bot_named(name)));
    }
    ASSERT_TRUE(spectator.watch_until(
        [&] { return all_three_fired(spectator) && spectator.view().edit_count >= 3; }));
    relays.front().change_port();
    const int shots = spectator.seen(EventType::fired, "ann");
    const Tick changed_at = spectator.view().tick;
    ASSERT_TRUE(spectator.watch_until([&] {
        return spectator.seen(EventType::fired, "ann") > shots + 1 &&
               spectator.view().tick > changed_at + 120;
    }));
    EXPECT_EQ(spectator.seen(EventType::left), 0);
    server.end_and_compare(SIGINT);
}

TEST(RealMatch, WorksOverIPv6AndByName) {
    TestServer server({}, "[::1]");
    server.join({"--bot"});
    server.join({"--spectate"}, ":" + std::to_string(server.port));
    EXPECT_EQ(server.end_and_compare(SIGTERM)["characters"].size(), 1U);

    const TestServer on_ipv4;
    EXPECT_EQ(visit_briefly("localhost:" + std::to_string(on_ipv4.port)).status, 0);
}

TEST(RealMatch, ASignalledClientLeavesAtOnceWithItsStateAndItsPicture) {
    TestServer server;
    Spectator& spectator = server.watch();
    for (const int signal : {SIGINT, SIGTERM}) {
        const std::string name = "signal " + std::to_string(signal);
        Process& client = server.join(
            {"--name", name, "--screenshot", server.folder / (name + ".png"), "--size", "320x200"});
        client.signal(signal);
        EXPECT_EQ(client.wait(), 0) << client.log();
        EXPECT_EQ(nlohmann::json::parse(client.output())["terrain"]["solid_pixels"], 640 * 90);
        EXPECT_EQ(decode_png(read_file(server.folder / (name + ".png"), 1 << 20)).width, 320);
        const Tick ended_at = spectator.view().tick;
        ASSERT_TRUE(spectator.watch_until([&] { return spectator.seen(EventType::left, name) == 1; }));
        EXPECT_LT(spectator.view().tick, ended_at + 9 * ticks_per_second) << "it only timed out";
    }
}

TEST(RealMatch, ManyBotsShareAProcessAndCanComeAndGo) {
    TestServer server;
    Spectator& spectator = server.watch();
    server.join({"--bots", "5"}).wait_for("as bot-5");
    Process churn({client_program, server.address, "--bots", "2", "--name", "guest", "--rejoin", "0.3"});
    ASSERT_TRUE(spectator.watch_until([&] { return spectator.seen(EventType::joined, "guest-2") >= 2; }));
    churn.signal(SIGTERM);
    EXPECT_EQ(churn.wait(), 0) << churn.log();
    ASSERT_TRUE(spectator.watch_until([&] { return spectator.view().characters.size() == 5; }));
    server.end_and_compare(SIGINT);
    EXPECT_EQ(std::ranges::count(server.clients.front().output(), '\n'), 5);
}

TEST(RealMatch, APasswordAPinnedKeyAndARoomAreCheckedAndRefusalsSayWhy) {
    const TemporaryFolder secrets;
    const std::string right = secrets.write("right", "open sesame\r\n");
    TestServer server({"--password-file", right});
    const std::string key = server.server.wait_for("server key ([0-9a-f]{64})");
    EXPECT_EQ(visit_briefly(server.address, {"--password-file", right, "--server-key", key}).status, 0);
    const std::vector<std::pair<Words, std::string>> refusals{
        {{}, "password"},
        {{"--password-file", secrets.write("wrong", "open barley")}, "password"},
        {{"--password-file", right, "--server-key", std::string(64, '1')}, "key"},
        {{"--password-file", right, "--room", "attic"}, "room"}};
    for (const auto& [arguments, cause] : refusals) {
        const Finished refused = visit_briefly(server.address, arguments);
        EXPECT_EQ(refused.status, 1);
        EXPECT_THAT(refused.log, HasSubstr(cause));
    }
}

TEST(RealMatch, WhoeverNeverGetsInSaysWhyAndFails) {
    TestServer server;
    const Finished crowd = run_program(
        {client_program, server.address, "--bots", "40", "--seconds", "0.2", "--link", "loss=100"});
    EXPECT_EQ(crowd.status, 1);
    EXPECT_THAT(crowd.log, HasSubstr("bot-1 never got in: it was still waiting for the server's answer"));
    EXPECT_THAT(crowd.log, HasSubstr(" of 40 bots never got in"));
}

TEST(RealMatch, CommandsOnTheCommandLineReachTheRulesInOrderHoweverShortTheVisit) {
    const TemporaryFolder folder;
    folder.write("a.lua",
                 "local all = ''\nfunction rubble.on_command(_, name, args)\n"
                 "all = all .. name .. (args.item or '') .. ';'; rubble.publish('all', all) end");
    TestServer server(
        {folder.write("a.toml",
                      "rules = 'a.lua'\nworld = {width = 200, height = 100}\n"
                      "object = [{class = 'solid', x = 0, y = 80, width = 200, height = 20}]")});
    Spectator& spectator = server.watch();
    const Finished visit =
        run_program({client_program, server.address, "--headless", "--seconds", "0", "--link", "rtt=100",
                     "--command", "ready", "--command", R"(buy={"item": "a=b,c"})"});
    EXPECT_EQ(visit.status, 0) << visit.log;
    EXPECT_TRUE(spectator.watch_until([&] {
        const auto& values = spectator.view().values;
        return values.contains("all") && values.at("all") == PublishedValue("ready;buya=b,c;");
    }));
    for (const char* bad : {"", "a b", "buy=[1]", "buy={"}) {
        const Finished refused = visit_briefly(server.address, {"--command", bad});
        EXPECT_EQ(refused.status, 2) << bad;
        EXPECT_THAT(refused.log, HasSubstr("--command"));
    }
}

TEST(RealMatch, ATokenLetsOneClientIn) {
    const TemporaryFolder secrets;
    const std::string minter = RUBBLE_BIN_DIR "/rubble-token";
    const TestServer server(
        {"--token-key", Process({minter, "keygen", secrets / "key"}).wait_for("[0-9a-f]{64}")});
    const Words with_token{
        "--token-file",
        secrets.write("token", run_program({minter, "mint", secrets / "key", "--name", "vip"}).output)};
    EXPECT_THAT(visit_briefly(server.address, with_token).log, HasSubstr("as vip"));
    EXPECT_EQ(visit_briefly(server.address, with_token).status, 1);
    EXPECT_THAT(visit_briefly(server.address).log, HasSubstr("token"));
}

TEST(RealMatch, AClientDrawsTheNewLevelAfterAChange) {
    const TemporaryFolder levels;
    levels.write("next.toml",
                 "world = {width = 200, height = 100}\n"
                 "object = [{class = 'solid', x = 0, y = 80, width = 200, height = 20}]");
    TestServer server({"--http", "127.0.0.1:0", "--level-dir", levels.path(), "--admin-token-file",
                       levels.write("token", "0123456789abcdef0123456789abcdef")});
    Process& client = server.join({"--bot", "--bare", "--screenshot", levels / "last.png"});
    const Finished changed = run_program({"/usr/bin/python3", "-c", R"(
import http.client, sys
server = http.client.HTTPConnection("127.0.0.1", int(sys.argv[1]))
server.request("POST", "/admin/rooms/main/level", '{"level": "next.toml"}',
               {"Authorization": "Bearer " + "0123456789abcdef" * 2})
print(server.getresponse().status))",
                                          server.server.wait_for(R"(HTTP on \S+:(\d+))")});
    ASSERT_EQ(changed.output, "200\n") << changed.log;
    client.wait_for(", on next;");
    client.signal(SIGINT);
    EXPECT_EQ(client.wait(), 0) << client.log();
    EXPECT_EQ(decode_png(read_file(levels / "last.png", 1 << 20)).width, 200);
}

TEST(RealMatch, StatusAnswersWithoutJoiningAndTheLinkFlagAddsItsDelay) {
    TestServer server;
    const Finished status = run_program({client_program, server.address, "--status"});
    EXPECT_EQ(status.status, 0) << status.log;
    EXPECT_TRUE(nlohmann::json::parse(status.output).is_object());
    Process& client = server.join({"--link", "rtt=150", "--seconds", "0.5"});
    EXPECT_GE(std::stoi(client.wait_for(R"(round trip (\d+) ms)")), 140);
}

}  // namespace
}  // namespace rubble
