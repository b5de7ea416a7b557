#include <csignal>

#include <gmock/gmock.h>
#include <nlohmann/json.hpp>

#include "tests/support/process.h"

namespace rubble {
namespace {

/// A character stands on the ground, and a tile shatters between two walls.
constexpr std::string_view watched_scenario = R"(
rules = "rules.lua"
world = {width = 320, height = 320}
settings.debris.lifetime = 600
object = [{class = "terrain", x = 0, y = 200, width = 320, height = 120},
          {class = "solid", x = 0, y = -400, width = 32, height = 600},
          {class = "solid", x = 288, y = -400, width = 32, height = 600},
          {class = "breakable", x = 128, y = 64, width = 32, height = 32}]
at = [{tick = 0, do = "join", player = "ann", x = 60, y = 190},
      {tick = 1, do = "shatter", column = 4, row = 2}]
)";

constexpr std::string_view chatty_rules = R"(
local ticks = 0
function rubble.on_tick()
    ticks = ticks + 1
    if ticks % 20 == 0 then rubble.message("hello") end
end
)";

TEST(PythonSpectator, FollowsARealServerToItsLastTick) {
    const TemporaryFolder folder;
    const std::string source = RUBBLE_SOURCE_DIR;
    ASSERT_EQ(run_program({"flatc", "--python", "-o", folder / "generated", source + "/schema/view.fbs",
                           source + "/schema/wire.fbs"})
                  .status,
              0);
    folder.write("rules.lua", chatty_rules);
    Process server({std::string(RUBBLE_BIN_DIR) + "/rubble-server",
                    folder.write("match.toml", watched_scenario), "--listen", "127.0.0.1:0", "--json"});
    const std::string address = server.wait_for(R"(listening on (\S+:\d+))");
    Process spectator(
        {"/usr/bin/python3", "-B", source + "/examples/clients/spectator/spectator.py", address},
        {"PYTHONPATH=" + folder / "generated"});
    spectator.wait_for(R"("characters": \{"ann": \[60, 190\]\}, "blocks": 36)");
    spectator.wait_for(R"("event": "Message".*"text": "hello")");

    server.signal(SIGTERM);
    EXPECT_EQ(server.wait(), 0);
    EXPECT_EQ(spectator.wait(), 0) << spectator.log();
    const auto truth = nlohmann::json::parse(server.output());
    const auto seen = nlohmann::json::parse(spectator.wait_for(R"(\{.*"hash".*\})"));
    EXPECT_EQ(seen["tick"], truth["tick"]);
    EXPECT_EQ(seen["hash"], truth["hash"]);
    EXPECT_EQ(seen["blocks"], truth["debris"].size());
    EXPECT_EQ(seen["edits"], 1);
}

}  // namespace
}  // namespace rubble
