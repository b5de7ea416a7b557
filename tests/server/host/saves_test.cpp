#include <algorithm>
#include <csignal>
#include <map>
#include <random>
#include <set>
#include <sstream>
#include <thread>

#include <sys/resource.h>

#include "common/core/files.h"
#include "server/host/rooms/recordings.h"
#include "tests/server/host/running_server.h"

namespace rubble {

using testing::HasSubstr;

namespace {

/// Digs, counts in a variable of its own, and reports each fifth tick.
const std::string digging_rules = R"(
    local count = 0
    function rubble.on_tick()
        count = count + 1
        if count % 5 ~= 0 then return end
        rubble.carve(math.random(320), 100 + math.random(100), 6)
        rubble.report('dug', {count = count})
    end)";

/// Keeps the last signal's name in `rubble.state`, and shows it.
const std::string marking_rules = R"(
    function rubble.on_signal(name) rubble.state.mark = name; rubble.report('marked', {}) end
    function rubble.on_tick() rubble.publish('mark', rubble.state.mark or 'none') end)";

std::vector<nlohmann::json> json_lines(const std::string& text) {
    std::vector<nlohmann::json> values;
    std::istringstream lines(text);
    for (std::string line; std::getline(lines, line);) values.push_back(nlohmann::json::parse(line));
    return values;
}

void crash(Process& server) {
    server.signal(SIGKILL);
    server.wait();
}

/// Rooms of `marking_rules` that are saved. Each room plays on with nobody in it.
struct Saves : testing::Test {
    RunningServer serve(const Words& rooms, Words flags = {}) const {
        for (const std::string& room : rooms) flags.insert(flags.end(), {"--room", room + "=" + game});
        flags.insert(flags.end(), {"--save", save, "--level-dir", folder.path(), "--ticks", "1000000"});
        return RunningServer(flags);
    }

    /// Returns once the mark is on the disk, since only then is its report sent.
    static void mark(RunningServer& server, const std::string& room, const std::string& name) {
        ASSERT_EQ(
            server.call("POST", "/admin/rooms/" + room + "/signal", nlohmann::json{{"name", name}}.dump())
                .status,
            200);
        server.process.wait_for("\\[" + room + "\\] report: ");
    }

    static std::string mark_of(const RunningServer& server, const std::string& room) {
        nlohmann::json found;
        eventually([&] {
            const HttpResponse answer = server.call("GET", "/admin/rooms/" + room);
            found =
                answer.status == 200 ? nlohmann::json::parse(answer.body)["values"]["mark"] : "no such room";
            return !found.is_null();
        });
        return found;
    }

    TemporaryFolder folder;
    std::string game = write_game(folder, "marks", marking_rules);
    std::string save = folder / "saves/world.rubble";
};

/// Kills a server of two rooms at random moments, and then lets it play to the end.
void expect_kills_to_change_nothing(const TemporaryFolder& folder, const Words& storage) {
    const std::string game = write_game(folder, "dig", digging_rules);
    const Words command =
        program("server",
                {game, "--listen", "127.0.0.1:0", "--room", "a", "--room", "b", "--seed", "1", "--ticks",
                 "100", "--checkpoint-every", "0.1", "--reports", folder / "reports", "--json"},
                storage);
    // The moments differ from run to run even so, since the server does not keep step with the test.
    std::mt19937 random(1);
    for (int kill = 0; kill < 8; ++kill) {
        Process server(command);
        // Every other kill may come while the files are being opened.
        server.wait_for(kill % 2 == 0 ? "listening on" : "playing");
        std::this_thread::sleep_for(std::chrono::milliseconds(random() % (kill % 2 == 0 ? 400 : 20)));
        crash(server);
    }
    const Finished last = run_program(command);
    ASSERT_EQ(last.status, 0) << last.log;

    const Finished unbroken =
        run_program(program("replay", {"run", game, "--seed", "1", "--ticks", "100", "--json"}));
    const std::vector<nlohmann::json> states = json_lines(last.output);
    ASSERT_EQ(states.size(), 2U);
    for (const nlohmann::json& state : states)
        EXPECT_EQ(state["hash"], nlohmann::json::parse(unbroken.output)["hash"]);

    std::map<std::pair<std::string, int>, std::set<std::string>> ids_by_report;
    std::set<std::string> ids;
    for (const nlohmann::json& report :
         json_lines(std::string(text_of(read_file(folder / "reports", 1 << 20))))) {
        ids_by_report[{report["room"], report["data"]["count"]}].insert(report["id"].get<std::string>());
        ids.insert(report["id"].get<std::string>());
    }
    EXPECT_EQ(ids_by_report.size(), 40U);
    EXPECT_EQ(ids.size(), 40U);
    for (const auto& [report, its_ids] : ids_by_report) EXPECT_EQ(its_ids.size(), 1U) << report.second;
}

}  // namespace

TEST(Kills, AtRandomMomentsLeaveASavedMatchAndItsReportsAsIfThereWereNone) {
    const TemporaryFolder folder;
    expect_kills_to_change_nothing(folder, {"--save", folder / "world.rubble"});
}

TEST(Kills, SoDoTheyARecordedOneAndEachOfItsFilesVerifies) {
    const TemporaryFolder folder;
    expect_kills_to_change_nothing(folder, {"--record-dir", folder / "rounds", "--resume"});
    const Finished verdict = run_program(program("replay", {"verify"}, recordings_in(folder / "rounds")));
    EXPECT_EQ(verdict.status, 0) << verdict.output << verdict.log;
}

TEST_F(Saves, EachRoomGetsItsOwnMatchBackInWhateverOrderTheyAreNamed) {
    RunningServer first = serve({"a", "b"});
    mark(first, "a", "apple");
    mark(first, "b", "bean");
    crash(first.process);
    const RunningServer second = serve({"new", "B", "a"});
    EXPECT_EQ(mark_of(second, "a"), "apple");
    EXPECT_EQ(mark_of(second, "b"), "bean");
    EXPECT_EQ(mark_of(second, "new"), "none");
}

TEST_F(Saves, ARoomThatTheAdminOpenedComesBackUntilTheAdminClosesIt) {
    const std::string opening = R"({"name": "Guild", "level": "marks"})";
    RunningServer first = serve({"main"});
    ASSERT_EQ(first.call("POST", "/admin/rooms", opening).status, 201);
    mark(first, "Guild", "ours");
    crash(first.process);

    RunningServer second = serve({"main"});
    EXPECT_EQ(mark_of(second, "Guild"), "ours");
    ASSERT_EQ(second.call("DELETE", "/admin/rooms/Guild").status, 200);
    ASSERT_EQ(second.call("POST", "/admin/rooms", opening).status, 201);
    EXPECT_EQ(mark_of(second, "Guild"), "none");
    ASSERT_EQ(second.call("DELETE", "/admin/rooms/Guild").status, 200);
    ASSERT_EQ(second.stop(), 0);

    EXPECT_EQ(mark_of(serve({"main"}), "Guild"), "no such room");
    EXPECT_TRUE(std::filesystem::exists(folder / "saves/world.guild.rubble.closed"));
}

TEST_F(Saves, EditedRulesAndSettingsApplyToTheOldWorld) {
    RunningServer first = serve({"main"}, {"--record", folder / "match.rubble"});
    mark(first, "main", "old");
    ASSERT_EQ(first.stop(), 0);
    write_game(folder, "marks",
               marking_rules +
                   "\nfunction rubble.on_load() rubble.state.mark = rubble.state.mark .. ' and new' end");
    const RunningServer second =
        serve({"main"}, {"--record", folder / "match.rubble", "--set", "network.max_players=3"});
    EXPECT_TRUE(eventually([&] { return mark_of(second, "main") == "old and new"; }));
    EXPECT_EQ(second.status()["rooms"][0]["max_players"], 3);
    EXPECT_THAT(second.process.log(), HasSubstr("network.max_players"));
    EXPECT_EQ(recordings_in(folder.path()).size(), 2U);
}

TEST_F(Saves, TheLevelThatTheRulesAskedForFollowsAfterARestartAndStaysAfterTheNext) {
    game = write_game(folder, "lobby", R"(
        function rubble.on_signal(name)
            if name == 'end' then return rubble.end_round() end
            rubble.next_level('marks')
            rubble.report('asked', {})
        end)",
                      "[settings.match]\nintermission = 0.1\n");
    RunningServer first = serve({"main"});
    mark(first, "main", "ask");
    crash(first.process);

    RunningServer second = serve({"main"});
    EXPECT_EQ(second.status()["rooms"][0]["level"], "lobby");
    ASSERT_EQ(second.signal("end"), 200);
    ASSERT_TRUE(eventually([&] { return second.status()["rooms"][0]["level"] == "marks"; }));
    ASSERT_EQ(second.signal("arrived"), 200);
    second.process.wait_for("report: .*marked");
    crash(second.process);

    EXPECT_EQ(mark_of(serve({"main"}), "main"), "arrived");
}

TEST_F(Saves, AFullDiskShowsInTheHealthTheMetricsAndTheLogUntilThereIsRoomAgain) {
    // The limit on a file's size holds for the log too, so noise makes the save the larger of the two.
    std::mt19937 random(1);
    std::string noise;
    while (noise.size() < 60'000) noise += std::to_string(random());
    write_game(folder, "marks", marking_rules + "\n-- " + noise);
    RunningServer server = serve({"main"});
    const auto limit_files_to = [&](rlim_t bytes) {
        const rlimit limit{bytes, RLIM_INFINITY};
        ASSERT_EQ(prlimit(server.process.pid(), RLIMIT_FSIZE, &limit, nullptr), 0);
    };
    limit_files_to(16'000);
    ASSERT_TRUE(eventually([&] { return server.call("GET", "/healthz").status == 503; }));
    EXPECT_THAT(server.call("GET", "/healthz").body, testing::ContainsRegex("world.rubble.*File too large"));
    EXPECT_TRUE(server.metrics_have("rubble_write_failing{room=\"main\"} 1\n"));
    server.process.wait_for("world.rubble.*File too large");
    EXPECT_EQ(server.call("GET", "/readyz").status, 200) << "it can still be played in";
    ASSERT_EQ(server.signal("meanwhile"), 200);

    limit_files_to(RLIM_INFINITY);
    ASSERT_TRUE(eventually([&] { return server.call("GET", "/healthz").status == 200; }));
    server.process.wait_for("report: ");
    crash(server.process);
    EXPECT_EQ(mark_of(serve({"main"}), "main"), "meanwhile");
}

TEST_F(Saves, ASaveThatIsDamagedOrInUseStopsTheStartAndIsLeftAlone) {
    const Words command =
        program("server", {game, "--listen", "127.0.0.1:0", "--ticks", "1", "--save", save});
    RunningServer running = serve({"main"});
    mark(running, "main", "mine");
    EXPECT_EQ(run_program(command).status, 2);
    ASSERT_EQ(running.stop(), 0);

    folder.write("saves/world.rubble", "precious");
    const Finished refused = run_program(command);
    EXPECT_EQ(refused.status, 2);
    EXPECT_THAT(refused.log, HasSubstr(save));
    EXPECT_EQ(text_of(read_file(save, 100)), "precious");
}

TEST(Quota, AMatchResumesFromWhatItLeavesThoughTheFilesTimesAreReversed) {
    const TemporaryFolder folder;
    const std::string game =
        write_game(folder, "dig", digging_rules, "[settings.match]\nround_time = 0.1\nintermission = 0.05\n");
    const auto hash_of = [&](const Words& command, const std::string& ticks) {
        Words words = command;
        words.insert(words.end(), {game, "--seed", "1", "--json", "--ticks", ticks});
        const Finished run = run_program(words);
        EXPECT_EQ(run.status, 0) << run.log;
        return std::pair(nlohmann::json::parse(run.output)["hash"], run.log);
    };
    const Words server =
        program("server", {"--listen", "127.0.0.1:0", "--resume", "--record-dir", folder / "rounds"});
    hash_of(server, "40");
    Words files = recordings_in(folder / "rounds");
    ASSERT_GE(files.size(), 4U);
    std::ranges::sort(files);
    auto time = std::filesystem::file_time_type::clock::now();
    for (const std::string& file : files)
        std::filesystem::last_write_time(file, time -= std::chrono::hours(1));
    enforce_quota(folder / "rounds", 1, {"main"});
    EXPECT_THAT(recordings_in(folder / "rounds"), testing::ElementsAre(files.back()));

    const std::string just_begun = folder.write("rounds/main-20991231T000000Z-99.rubble", "");
    const auto [hash, log] = hash_of(server, "50");
    EXPECT_FALSE(std::filesystem::exists(just_begun));
    EXPECT_THAT(log, testing::ContainsRegex("resuming .* at tick 40"));
    EXPECT_EQ(hash, hash_of(program("replay", {"run"}), "50").first);
}

}  // namespace rubble
