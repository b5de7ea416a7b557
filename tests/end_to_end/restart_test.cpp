#include <sstream>

#include <gmock/gmock.h>

#include "common/core/files.h"
#include "tests/end_to_end/test_server.h"

namespace rubble {
namespace {

const std::string server_program = RUBBLE_BIN_DIR "/rubble-server";

using testing::HasSubstr;

/// One command line, for two rooms whose rules count their rounds.
class Restarts : public testing::Test {
protected:
    /// Returns each room's last hash.
    std::vector<nlohmann::json> serve_until(int ticks, const Words& recording) {
        folder.write("count.lua",
                     "local n = 0\nfunction rubble.on_start() n = n + 1; rubble.publish('n', n) end");
        const std::string level = folder.write("a.toml", R"(
            rules = "count.lua"
            seed = 3
            world = {width = 200, height = 100}
            settings.match = {round_time = 0.15, intermission = 0.1}
            object = [{class = "terrain", x = 0, y = 50, width = 200, height = 50}, {class = "spawn", x = 50, y = 30}]
            at = [{tick = 0, do = "join", player = "ann"}, {tick = 25, do = "input", player = "ann", move = 1}])");
        const Finished served =
            run_program(joined({server_program, level, "--listen", "127.0.0.1:0", "--room", "a", "--room",
                                "a-1", "--json", "--ticks", std::to_string(ticks)},
                               recording));
        EXPECT_EQ(served.status, 0) << served.log;
        log = served.log;
        std::vector<nlohmann::json> states;
        std::istringstream lines(served.output);
        for (std::string line; std::getline(lines, line);)
            states.push_back(nlohmann::json::parse(line)["hash"]);
        EXPECT_EQ(states.size(), 2U);
        return states;
    }

    Words recordings() const {
        Words paths;
        for (const auto& entry : std::filesystem::directory_iterator(folder.path())) {
            if (entry.path().extension() == ".rubble") paths.push_back(entry.path());
        }
        return paths;
    }

    void expect_both_rooms_to_go_on(const Words& flags) {
        const auto unbroken = serve_until(40, {});
        serve_until(20, flags);
        EXPECT_THAT(log, HasSubstr("no match to resume"));
        EXPECT_EQ(serve_until(40, flags), unbroken);
        EXPECT_THAT(log, testing::ContainsRegex("resuming [^\n]* at tick 20.*resuming [^\n]* at tick 20"));
        EXPECT_EQ(run_program(joined({replay_program, "verify"}, recordings())).status, 0);
    }

    TemporaryFolder folder;
    std::string log;
};

TEST_F(Restarts, OneCommandLineStartsAndResumesEveryRoom) {
    expect_both_rooms_to_go_on({"--record", folder / "match.rubble", "--resume"});
    EXPECT_EQ(recordings().size(), 2U);
}

TEST_F(Restarts, SoItDoesWithAFileForEachRound) {
    expect_both_rooms_to_go_on({"--record-dir", folder.path(), "--resume"});
    // Three rounds in each room, one of them cut in two by the restart.
    EXPECT_EQ(recordings().size(), 8U);
}

TEST_F(Restarts, AFileWithNoTickInItIsBegunAnewButAnyOtherIsKept) {
    const Words flags{"--record", folder.write("match.rubble", "\x89RUB"), "--resume"};
    serve_until(2, flags);
    EXPECT_THAT(run_program({replay_program, "verify", flags[1]}).output, HasSubstr("matched 2 ticks"));
    folder.write("match.rubble", "precious");
    EXPECT_EQ(run_program(joined({server_program, "--listen", "127.0.0.1:0", "--ticks", "1"}, flags)).status,
              2);
    EXPECT_EQ(text_of(read_file(flags[1], 100)), "precious");
}

}  // namespace
}  // namespace rubble
