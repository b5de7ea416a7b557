#include <fstream>
#include <regex>
#include <semaphore>
#include <sstream>

#include <netinet/in.h>
#include <sys/socket.h>
#include <unistd.h>

#include "common/core/files.h"
#include "server/host/stop_signals.h"
#include "tests/server/host/running_server.h"

namespace rubble {

using testing::HasSubstr;
using testing::Not;

TEST(Server, APortInUseIsBadInputAndLeavesNoRecording) {
    const RunningServer first;
    const std::string recording = first.folder / "match.rubble";
    for (const Words& flags : {Words{"--listen", "127.0.0.1:" + first.port},
                               Words{"--listen", "127.0.0.1:0", "--http", first.http_port}}) {
        const Finished second = run_program(program("server", {"--record", recording}, flags));
        EXPECT_EQ(second.status, 2);
        EXPECT_THAT(second.log, HasSubstr("the port is in use"));
        EXPECT_FALSE(std::filesystem::exists(recording));
    }
}

TEST(Server, OverwritesARecordingOnlyWhenAsked) {
    const TemporaryFolder folder;
    const std::string path = folder.write("match.rubble", "precious");
    const Words flags{folder.write("flat.toml", flat_scenario()),
                      "--listen",
                      "127.0.0.1:0",
                      "--ticks",
                      "2",
                      "--record",
                      path};
    EXPECT_EQ(run_program(program("server", flags)).status, 2);
    EXPECT_EQ(text_of(read_file(path, 100)), "precious");
    EXPECT_EQ(run_program(program("server", flags, {"--overwrite"})).status, 0);
    EXPECT_THAT(run_program(program("replay", {"verify", path})).output, HasSubstr("matched 2 ticks"));
}

TEST(Server, CheckPrintsTheResultAndMakesNothing) {
    const TemporaryFolder folder;
    const Finished checked = run_program(
        program("server", {"--check", "--record", folder / "a.rubble", "--key-file", folder / "key"}),
        {"RUBBLE_DEBRIS_LIFETIME=2"});
    EXPECT_EQ(nlohmann::json::parse(checked.output)["rooms"][0]["settings"]["debris.lifetime"], 2);
    EXPECT_TRUE(std::filesystem::is_empty(folder.path()));
    EXPECT_EQ(run_program(program("server", {"--check", "--set", "debris.blocks_per_side=3"})).status, 2);
    EXPECT_EQ(run_program(program("server", {"--nonsense"})).status, 2);
}

TEST(Server, FailsIfItsOutputCannotBeWritten) {
    Words words = program("server", {"--check"});
    words.insert(words.begin(), {"sh", "-c", "exec \"$@\" >/dev/full", "sh"});
    const Finished checked = run_program(words);
    EXPECT_EQ(checked.status, 1);
    EXPECT_THAT(checked.log, HasSubstr("cannot write to standard output"));
}

TEST(Server, EitherSignalTellsTheClientsAndFinishesTheRecording) {
    for (const int signal : {SIGINT, SIGTERM}) {
        const TemporaryFolder folder;
        RunningServer server({"--record", folder / "match.rubble", "--json"});
        const auto player = server.join({"--bot", "--json"});
        server.process.signal(signal);
        EXPECT_EQ(server.process.wait(), 0);
        EXPECT_EQ(player->wait(), 0);
        EXPECT_THAT(player->log(), HasSubstr("shutting_down"));
        const std::string hash = nlohmann::json::parse(server.process.output())["hash"];
        EXPECT_EQ(nlohmann::json::parse(player->output())["hash"], hash);
        const std::string verdict =
            run_program(program("replay", {"verify", folder / "match.rubble"})).output;
        EXPECT_THAT(verdict, testing::AllOf(HasSubstr(hash), Not(HasSubstr("cut short"))));
    }
}

TEST(Server, DrainsUntilItsLastPlayerLeaves) {
    RunningServer server({"--drain", "600"});
    const auto player = server.join();
    server.process.signal(SIGTERM);
    server.process.wait_for("draining");
    EXPECT_EQ(server.call("GET", "/readyz").status, 503);
    EXPECT_EQ(server.call("GET", "/healthz").status, 200);
    EXPECT_THAT(server.visit(), HasSubstr("draining"));
    EXPECT_TRUE(player->running());
    player->signal(SIGINT);
    EXPECT_EQ(server.process.wait(), 0);
}

TEST(Server, ADrainEndsAtItsDeadline) {
    RunningServer server({"--drain", "1"});
    const auto player = server.join();
    server.process.signal(SIGTERM);
    EXPECT_EQ(server.process.wait(), 0);
    EXPECT_THAT(player->wait_for("is done .*"), HasSubstr("shutting_down"));
}

TEST(Server, ASignalSetsADeadlineThatHoldsWhateverIsStuck) {
    const auto seconds_left_after = [](std::initializer_list<int> numbers) {
        std::counting_semaphore<> heard(0);
        const StopSignals signals(std::chrono::seconds(600), [&](int) { heard.release(); });
        for (const int number : numbers) {
            raise(number);
            heard.acquire();
        }
        return alarm(0);
    };
    EXPECT_NEAR(seconds_left_after({SIGTERM}), 620, 10);
    EXPECT_NEAR(seconds_left_after({SIGTERM, SIGTERM}), 20, 10);
    EXPECT_NEAR(seconds_left_after({SIGINT, SIGTERM}), 20, 10);
    GTEST_FLAG_SET(death_test_style, "threadsafe");
    EXPECT_EXIT(raise(SIGALRM), testing::ExitedWithCode(1), "");
}

TEST(Server, ResumesAfterACrashWithTheSameTerrain) {
    const TemporaryFolder folder;
    const std::string path = folder / "match.rubble";
    const std::string carving =
        flat_scenario() + "[[at]]\ntick = 1\ndo = 'carve'\nx = 99\ny = 150\nradius = 30\n";
    Process crashing(program("server", {folder.write("s.toml", carving), "--listen", "127.0.0.1:0", "--ticks",
                                        "99999", "--record", path}));
    ASSERT_TRUE(eventually(
        [&] {
            return std::regex_search(run_program(program("replay", {"verify", path})).output,
                                     std::regex(R"(matched \d\d)"));
        },
        std::chrono::milliseconds(200)));
    crashing.signal(SIGKILL);
    crashing.wait();

    RunningServer resumed({"--resume", path, "--json"});
    EXPECT_THAT(resumed.visit(), HasSubstr("joined"));
    ASSERT_EQ(resumed.stop(), 0);
    const nlohmann::json state = nlohmann::json::parse(resumed.process.output());
    EXPECT_EQ(state["terrain"]["solid_pixels"], 320 * 100 - 2821);
    EXPECT_THAT(run_program(program("replay", {"verify", path})).output,
                HasSubstr(state["hash"].get<std::string>()));
}

TEST(Server, ListensOnBothFamiliesAndAnswersFromTheAddressThatWasAsked) {
    const RunningServer server({"--listen", ":0"});
    const bool has_ipv6 = std::ifstream("/proc/net/if_inet6").peek() != EOF;
    for (const std::string host : {"127.0.0.1:", has_ipv6 ? "[::1]:" : "localhost:"}) {
        EXPECT_EQ(run_program(program("client", {host + server.port, "--status"})).status, 0) << host;
    }
    // A connected socket hears only its own peer, as a firewall does.
    const int socket = ::socket(AF_INET, SOCK_DGRAM, 0);
    const sockaddr_in second_address{AF_INET, htons(std::stoi(server.port)), {htonl(INADDR_LOOPBACK + 1)}};
    const timeval patience{test_patience.count(), 0};
    setsockopt(socket, SOL_SOCKET, SO_RCVTIMEO, &patience, sizeof(patience));
    ASSERT_EQ(connect(socket, reinterpret_cast<const sockaddr*>(&second_address), sizeof(second_address)), 0);
    std::array<char, 256> connect_request{1, 'R', 'B', 'B', 'L'};
    send(socket, "junk", 4, 0);
    send(socket, connect_request.data(), connect_request.size(), 0);
    EXPECT_EQ(recv(socket, connect_request.data(), connect_request.size(), 0), 109);
    close(socket);
    EXPECT_TRUE(eventually([&] {
        return server.call("GET", "/metrics").body.find("{cause=\"malformed\"} 1\n") != std::string::npos;
    }));
}

TEST(Server, KeepsItsKeyAndTakesAPasswordOrAToken) {
    const TemporaryFolder folder;
    const auto token_tool = [](const Words& words) {
        const std::string output = run_program(program("token", words)).output;
        return output.substr(0, output.find('\n'));
    };
    const std::string token_key = token_tool({"keygen", folder / "backend"});
    EXPECT_EQ(run_program(program("token", {"keygen", folder / "backend"})).status, 2);
    RunningServer server({"--key-file", folder / "key", "--token-key", token_key, "--log-format", "json",
                          "--password-file", folder.write("password", "hunter2"), "--record",
                          folder / "match.rubble"});
    const std::string server_key = token_tool({"public", "--server", folder / "key"});
    EXPECT_EQ(std::filesystem::status(folder / "key").permissions(), std::filesystem::perms(0600));

    EXPECT_THAT(server.visit({"--password-file", folder / "password", "--server-key", server_key}),
                HasSubstr("joined"));
    EXPECT_THAT(server.visit({"--password-file", folder.write("guess", "hunter3")}),
                HasSubstr("wrong password"));
    const Words holder{"--name", "eve", "--token-file",
                       folder.write("token", token_tool({"mint", folder / "backend", "--name", "a\"da"}))};
    EXPECT_THAT(server.visit(holder), HasSubstr("as a\"da"));
    EXPECT_THAT(server.visit(holder), HasSubstr("the token has been used"));
    const std::string stale =
        folder.write("stale", token_tool({"mint", folder / "backend", "--seconds", "0"}));
    EXPECT_TRUE(eventually([&] {
        return server.visit({"--token-file", stale}).find("expired token") != std::string::npos;
    }));

    ASSERT_EQ(server.stop(), 0);
    std::istringstream log(server.process.log());
    for (std::string line; std::getline(log, line);) {
        EXPECT_TRUE(nlohmann::json::parse(line).contains("message"));
        EXPECT_THAT(line, Not(testing::AnyOf(HasSubstr("hunter"), HasSubstr("open-sesame"))));
    }
    EXPECT_THAT(RunningServer({"--key-file", folder / "key"}).process.log(), HasSubstr(server_key));
}

TEST(Rooms, EachHasItsOwnPlayersAndRecordingAndAnEmptyOneSleeps) {
    const TemporaryFolder folder;
    RunningServer server({"--room", "a", "--room", "b", "--room", "empty", "--threads", "2", "--record-dir",
                          folder.path(), "--set", "network.max_players=1"});
    const auto first = server.join({"--bot"});
    const auto second = server.join({"--bot", "--room", "B"});
    EXPECT_THAT(server.visit({"--room", "b"}), HasSubstr("full"));
    EXPECT_THAT(server.visit({"--room", "c"}), HasSubstr("no such room"));
    ASSERT_TRUE(eventually([&] { return server.status()["rooms"][1]["tick"] > 30; }));
    EXPECT_EQ(server.status()["rooms"][2]["tick"], 0);

    const nlohmann::json answer = nlohmann::json::parse(run_program(server.client({"--status"})).output);
    EXPECT_EQ(answer["players"], 2);
    EXPECT_EQ(answer["rooms"][1]["players"], 1);
    ASSERT_EQ(server.stop(), 0);
    EXPECT_EQ(recordings_in(folder.path()).size(), 3U);
    EXPECT_EQ(run_program(program("replay", {"verify"}, recordings_in(folder.path()))).status, 0);
}

TEST(Rooms, ALoneRoomKeepsTimeWithNobodyInIt) {
    const RunningServer server;
    EXPECT_TRUE(eventually([&] { return server.status()["rooms"][0]["tick"] > 10; }));
}

TEST(Rooms, EachRoundIsARecordingThatVerifies) {
    const TemporaryFolder folder;
    RunningServer server({"--record-dir", folder / "rounds", "--set", "match.round_time=0.3", "--set",
                          "match.intermission=0.2"});
    const auto player = server.join({"--bot"});
    ASSERT_TRUE(eventually([&] { return recordings_in(folder / "rounds").size() >= 3; }));
    EXPECT_TRUE(player->running());
    ASSERT_EQ(server.stop(), 0);
    EXPECT_EQ(run_program(program("replay", {"verify"}, recordings_in(folder / "rounds"))).status, 0);
}

}  // namespace rubble
