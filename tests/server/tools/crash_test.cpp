#include <csignal>

#include <nlohmann/json.hpp>

#include "tests/server/tools/yard.h"

namespace rubble {
namespace {

using Crash = Yard;

TEST_F(Crash, AfterKill9TheRecordingVerifiesAndTheServerResumesWithTheSameTerrain) {
    const std::string program = RUBBLE_BIN_DIR "/rubble-server";
    const std::string file = folder / "a.rubble";
    Process killed({program, folder.write("yard.toml", yard_scenario), "--listen", "127.0.0.1:0", "--ticks",
                    "100000", "--record", file});
    ASSERT_TRUE(eventually(
        [&] {
            const Finished info = rubble_tools({"info", file, "--json"});
            return info.status == 0 && nlohmann::json::parse(info.output)["ticks"] > 30;
        },
        std::chrono::milliseconds(100)));
    killed.signal(SIGKILL);
    killed.wait();

    const auto left = nlohmann::json::parse(rubble_tools({"verify", file, "--json"}).output);
    EXPECT_EQ(left["result"], "matched");
    EXPECT_EQ(left["cut"], true);
    EXPECT_EQ(left["terrain"]["solid_pixels"], 108'559);

    const int end = left["tick"].get<int>() + 10;
    const Finished resumed = run_program(
        {program, "--resume", file, "--listen", "127.0.0.1:0", "--ticks", std::to_string(end), "--json"});
    ASSERT_EQ(resumed.status, 0) << resumed.log;
    const auto ended = nlohmann::json::parse(resumed.output);
    EXPECT_EQ(ended["terrain"], left["terrain"]);
    const auto whole = nlohmann::json::parse(rubble_tools({"verify", file, "--json"}).output);
    EXPECT_EQ(whole["result"], "matched");
    EXPECT_EQ(whole["cut"], false);
    EXPECT_EQ(whole["tick"], end);
    EXPECT_EQ(whole["hash"], ended["hash"]);
}

}  // namespace
}  // namespace rubble
