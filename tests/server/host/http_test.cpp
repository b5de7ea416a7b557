#include <fmt/core.h>
#include <sys/resource.h>

#include "common/core/png.h"
#include "common/recording/playback.h"
#include "tests/server/host/running_server.h"

namespace rubble {

using testing::HasSubstr;
using testing::Not;

namespace {

const std::string markup_name = "<b id=x>\"\\&amp;</b>";

}  // namespace

TEST(Http, ReportsHealthStatusAndAPicture) {
    RunningServer server;
    const auto player = server.join({"--name", markup_name});
    EXPECT_EQ(server.call("GET", "/readyz").status, 200);
    ASSERT_TRUE(eventually([&] { return server.status()["players"] == 1; }));
    EXPECT_EQ(server.status()["rooms"][0]["members"][0]["name"], markup_name);
    EXPECT_THAT(server.call("GET", "/status").body, Not(HasSubstr("127.0.0.1")));

    const Image picture = decode_png(bytes_of(server.call("GET", "/rooms/main.png").body));
    EXPECT_EQ(std::pair(picture.width, picture.height), std::pair(320, 200));
    EXPECT_NE(picture.at(5, 50), picture.at(5, 150));
    EXPECT_EQ(server.call("GET", "/rooms/other.png").status, 404);

    const Words probe = program("server", {"--probe", "--http", server.http_port});
    EXPECT_EQ(run_program(probe).status, 0);
    server.process.signal(SIGSTOP);
    EXPECT_EQ(run_program(probe).status, 1);
    server.process.signal(SIGCONT);
    server.process.wait_for("overrun");
}

TEST(Http, MetricsCountRefusalsByCauseAndPassPromtool) {
    const RunningServer server({"--set", "network.max_players=1"});
    const auto player = server.join({"--name", markup_name});
    server.visit();
    server.visit({"--room", "other"});
    std::string metrics;
    EXPECT_TRUE(eventually([&] {
        metrics = server.call("GET", "/metrics").body;
        return std::ranges::all_of(
            Words{"rubble_refusals_total{reason=\"full\"} 1\n",
                  "rubble_refusals_total{reason=\"no_such_room\"} 1\n", "rubble_players{room=\"main\"} 1\n"},
            [&](const std::string& line) { return metrics.find(line) != std::string::npos; });
    })) << metrics;

    if (!is_installed("promtool")) GTEST_SKIP() << "promtool is not installed";
    const Finished lint =
        run_program({"sh", "-c", "promtool check metrics <\"$0\"", server.folder.write("metrics", metrics)});
    EXPECT_EQ(lint.status, 0) << lint.output << lint.log;
    EXPECT_EQ(run_program({"promtool", "check", "config", RUBBLE_SOURCE_DIR "/docker/compose/prometheus.yml"})
                  .status,
              0);
}

TEST(Admin, NeedsItsTokenAndNamesBadRequests) {
    const RunningServer server;
    EXPECT_EQ(server.call("DELETE", "/admin/rooms/main", "", "open-sesam").status, 401);
    EXPECT_EQ(server.call("GET", "/admin/rooms", "", "").status, 401);
    for (const std::string& body : {std::string("{"), std::string(4000, '['), std::string(R"({"name": 5})"),
                                    std::string(R"({"nam": "a"})"), std::string(R"({"name": "../a"})"),
                                    std::string(R"({"name": "a", "level": "missing.tmx"})")}) {
        EXPECT_EQ(server.call("POST", "/admin/rooms", body).status, 400) << body;
    }
    for (const std::string& level : {server.folder / "flat.toml", std::string("a/../../flat.toml")}) {
        EXPECT_THAT(
            server.call("POST", "/admin/rooms/main/level", nlohmann::json{{"level", level}}.dump()).body,
            HasSubstr("--level-dir"));
    }
    EXPECT_EQ(server.call("POST", "/admin/rooms", std::string(20'000, ' ')).status, 413);
    EXPECT_EQ(server.call("POST", "/admin/rooms", R"({"name": "MAIN"})").status, 409);
    EXPECT_EQ(server.call("POST", "/admin/rooms/main/kick", R"({"player": "nobody"})").status, 404);
    EXPECT_EQ(server.call("PUT", "/admin/rooms").status, 405);
    EXPECT_EQ(server.status()["room_count"], 1);
}

TEST(Admin, Answers503WhileTheServerHasNoDescriptorLeft) {
    if (std::string_view(RUBBLE_SANITIZE).find("undefined") != std::string_view::npos)
        GTEST_SKIP() << "UBSan opens a pipe to check an object's type, and takes a failure for a fault";
    const RunningServer server;
    const std::string room = R"({"name": "yard", "level": "flat.toml"})";
    rlimit usual{};
    ASSERT_EQ(prlimit(server.process.pid(), RLIMIT_NOFILE, nullptr, &usual), 0);
    rlimit all_in_use{0, usual.rlim_max};
    while (
        std::filesystem::is_symlink(fmt::format("/proc/{}/fd/{}", server.process.pid(), all_in_use.rlim_cur)))
        ++all_in_use.rlim_cur;
    ASSERT_EQ(prlimit(server.process.pid(), RLIMIT_NOFILE, &all_in_use, nullptr), 0);

    EXPECT_EQ(server.call("GET", "/healthz").status, 200);
    const HttpResponse refusal = server.call("POST", "/admin/rooms", room);
    EXPECT_EQ(refusal.status, 503);
    EXPECT_THAT(refusal.body, HasSubstr("Too many open files"));
    ASSERT_EQ(prlimit(server.process.pid(), RLIMIT_NOFILE, &usual, nullptr), 0);
    EXPECT_EQ(server.call("POST", "/admin/rooms", room).status, 201);
}

TEST(Admin, CreatesChangesAndClosesRooms) {
    const TemporaryFolder folder;
    RunningServer server({"--record", folder / "match.rubble"});
    server.folder.write("wide.toml", flat_scenario(640));
    ASSERT_EQ(server.call("DELETE", "/admin/rooms/main").status, 200);
    server.process.wait_for("ended at tick");
    ASSERT_EQ(server.call("POST", "/admin/rooms", R"({"name": "yard"})").status, 201);
    const auto player = server.join({"--room", "yard", "--json"});
    EXPECT_THAT(server.call("GET", "/admin/rooms").body, HasSubstr("\"address\":\"127.0.0.1:"));

    ASSERT_EQ(server.call("POST", "/admin/rooms/yard/level", R"({"level": "wide.toml"})").status, 200);
    ASSERT_EQ(server.call("POST", "/admin/rooms/yard/restart").status, 200);
    ASSERT_TRUE(eventually([&] { return server.status()["rooms"][0]["round"] == 2; }));
    ASSERT_EQ(server.call("DELETE", "/admin/rooms/yard").status, 200);
    ASSERT_EQ(player->wait(), 0);
    EXPECT_EQ(nlohmann::json::parse(player->output())["terrain"]["width"], 640);

    ASSERT_EQ(server.stop(), 0);
    EXPECT_THAT(recordings_in(folder.path()),
                testing::UnorderedElementsAre(folder / "match.rubble", folder / "match-yard-1.rubble",
                                              folder / "match-yard-2.rubble"));
    EXPECT_EQ(run_program(program("replay", {"verify"}, recordings_in(folder.path()))).status, 0);
}

TEST(Admin, BansOutliveARestartAndAFileThatCannotBeWrittenIsReported) {
    const TemporaryFolder folder;
    const Words flags{"--ban-file", folder / "bans.json"};
    RunningServer first(flags);
    const auto player = first.join({"--name", markup_name});
    ASSERT_EQ(
        first.call("POST", "/admin/rooms/main/ban", nlohmann::json{{"player", markup_name}}.dump()).status,
        200);
    ASSERT_EQ(first.call("POST", "/admin/bans", R"({"address": "2001:db8::1"})").status, 201);
    const std::string bans = first.call("GET", "/admin/bans").body;
    first.process.signal(SIGKILL);

    const RunningServer second(flags);
    EXPECT_EQ(second.call("GET", "/admin/bans").body, bans);
    EXPECT_THAT(second.visit(), HasSubstr("banned"));
    ASSERT_EQ(second.call("DELETE", "/admin/bans/127.0.0.1").status, 200);
    std::filesystem::create_directory(folder / "bans.json.new");
    EXPECT_EQ(second.call("POST", "/admin/bans", R"({"address": "127.0.0.1"})").status, 503);
    EXPECT_THAT(second.visit(), HasSubstr("banned"));
    EXPECT_EQ(RunningServer(flags).call("GET", "/admin/bans").body,
              R"({"bans":[{"address":"2001:db8::","player":""}]})"
              "\n");
}

TEST(Admin, KicksAndBansAndTheRecordingShowsIt) {
    const TemporaryFolder folder;
    RunningServer server({"--record", folder / "match.rubble"});
    const auto ann = server.join({"--name", "ann"});
    const auto bob = server.join({"--name", "bob"});
    const auto cy = server.join({"--name", "cy"});
    ASSERT_EQ(
        server.call("POST", "/admin/rooms/main/kick", R"({"player": "ann", "reason": "be nice"})").status,
        200);
    ann->wait_for("kicked.*be nice");
    ASSERT_EQ(server.call("POST", "/admin/rooms/main/ban", R"({"player": "bob"})").status, 200);
    bob->wait_for("banned");
    EXPECT_THAT(server.visit(), HasSubstr("banned"));
    EXPECT_EQ(server.call("GET", "/admin/bans").body,
              "{\"bans\":[{\"address\":\"127.0.0.1\",\"player\":\"bob\"}]}\n");
    ASSERT_EQ(server.call("POST", "/admin/bans", R"({"address": "127.0.0.1"})").status, 201);
    cy->wait_for("banned");
    ASSERT_EQ(server.call("DELETE", "/admin/bans/127.0.0.1").status, 200);
    const auto dee = server.join({"--name", "dee"});

    ASSERT_EQ(server.stop(), 0);
    Playback playback(folder / "match.rubble");
    while (playback.step()) continue;
    EXPECT_THAT(playback.view().characters,
                testing::ElementsAre(testing::Field(&CharacterView::name, "dee")));
}

}  // namespace rubble
