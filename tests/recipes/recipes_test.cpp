// Cuts the files out of the manual's pages, and plays each game by the timeline of the same name here.
#include <csignal>
#include <fstream>

#include <fmt/format.h>
#include <gmock/gmock.h>

#include "common/core/files.h"
#include "tests/support/process.h"

namespace rubble {
namespace {

using testing::HasSubstr;

class Recipes : public testing::TestWithParam<std::string> {
protected:
    Recipes() {
        for (const char* page : {"recipes.md", "presentation.md"}) cut_files_from(page);
    }

    /// A block of code is a file if its first line is a comment that names one.
    void cut_files_from(const std::string& page) const {
        std::ifstream lines(RUBBLE_SOURCE_DIR "/docs/" + page);
        for (std::string line; std::getline(lines, line);) {
            if (line != "```toml" && line != "```lua") continue;
            std::getline(lines, line);
            if (!line.starts_with("# ") && !line.starts_with("-- ")) continue;
            std::ofstream file(folder / line.substr(line.find(' ') + 1));
            for (; lines && line != "```"; std::getline(lines, line)) file << line << '\n';
        }
    }

    static std::string text_in(const std::string& path) {
        return std::string(text_of(read_file(path, 1 << 20)));
    }

    void play(const std::string& game, const std::string& timeline) const {
        const std::string test =
            fmt::format("include = ['{}.toml']\n{}", game,
                        text_in(RUBBLE_SOURCE_DIR "/tests/recipes/" + timeline + ".toml"));
        const std::string program = RUBBLE_BIN_DIR "/rubble-replay";
        const Finished ran = run_program({program, "run", folder.write("test.toml", test), "--record",
                                          folder / (timeline + ".rubble"), "--reload-every", "50"});
        EXPECT_EQ(ran.status, 0) << ran.log;
        EXPECT_THAT(ran.log, testing::Not(HasSubstr("warning")));
    }

    TemporaryFolder folder;
};

TEST_P(Recipes, PlayAsThePageSays) {
    play(GetParam(), GetParam());
}

INSTANTIATE_TEST_SUITE_P(, Recipes,
                         testing::Values("turns", "squad", "monster", "vehicle", "world", "inventory",
                                         "lobby", "mine"),
                         [](const auto& game) { return game.param; });

TEST_F(Recipes, ASaveKeepsEachAccountsThingsThroughAnEditToTheRules) {
    play("save", "save");
    folder.write("save.lua", text_in(folder / "save.lua") + "-- edited\n");
    play("save", "save_again");
}

TEST_F(Recipes, GoingLiveChecksAndThenServesAndSaves) {
    const std::vector<std::string> on_loopback{"RUBBLE_LISTEN=127.0.0.1:0", "RUBBLE_WEB=127.0.0.1:0",
                                               "RUBBLE_WEB_DIR=" + folder / "page"};
    std::filesystem::create_directory(folder / "page");
    folder.write("page/index.html", "");
    const std::string program = RUBBLE_BIN_DIR "/rubble-server";
    const Finished checked = run_program({program, folder / "live.toml", "--check"}, on_loopback);
    EXPECT_EQ(checked.status, 0) << checked.log;

    Process server({program, folder / "live.toml"}, on_loopback);
    const std::string address = server.wait_for(R"(web on (\S+))");
    server.wait_for("listening on");
    EXPECT_THAT(run_program({"curl", "-sS", "--noproxy", "*", address + "/rooms"}).output,
                testing::AllOf(HasSubstr("Last One Standing"), HasSubstr(R"("player_rooms":true)")));
    server.signal(SIGTERM);
    EXPECT_EQ(server.wait(), 0) << server.log();
    for (const char* made : {"server.key", "world.rubble", "rounds"})
        EXPECT_TRUE(std::filesystem::exists(folder / made)) << made;
}

}  // namespace
}  // namespace rubble
