#include "tests/end_to_end/test_server.h"

#include <gtest/gtest.h>

namespace rubble {
namespace {

const std::string yard_scenario = R"(
seed = 1
object = [
    {class = "terrain", color = "#00FF00", x = 0, y = 300, width = 640, height = 90},
    {class = "solid", x = 0, y = 390, width = 640, height = 10},
    {class = "breakable", x = 512, y = 160, width = 64, height = 128},
    {class = "seesaw", name = "plank", x = 200, y = 270, width = 200, height = 10},
    {class = "enemy", name = "ogre", x = 430, y = 260, width = 30, height = 40},
    {class = "spawn", x = 340, y = 240},
]
world = {width = 640, height = 400}
settings.debris = {blocks_per_side = 4}
)";

Words server_command(const TemporaryFolder& folder, const Words& arguments, const std::string& host) {
    Words command{RUBBLE_BIN_DIR "/rubble-server"};
    if (arguments.empty() || arguments[0].starts_with("--"))
        command.push_back(folder.write("yard.toml", yard_scenario));
    return joined(joined(command, arguments),
                  {"--listen", host + ":0", "--record", folder / "match.rubble", "--json"});
}

}  // namespace

Words joined(Words first, const Words& second) {
    first.insert(first.end(), second.begin(), second.end());
    return first;
}

std::string record_yard(const TemporaryFolder& folder) {
    const std::string scenario =
        folder.write("recorded.toml",
                     yard_scenario + R"(at = [{tick = 30, do = "carve", x = 100, y = 300, radius = 40}])");
    const Finished run =
        run_program({replay_program, "run", scenario, "--ticks", "600", "--record", folder / "yard.rubble"});
    EXPECT_EQ(run.status, 0) << run.log;
    return folder / "yard.rubble";
}

TestServer::TestServer(const Words& arguments, const std::string& host)
    : server(server_command(folder, arguments, host)),
      port(static_cast<std::uint16_t>(std::stoi(server.wait_for(R"(listening on \S+:(\d+))")))),
      address(host + ":" + std::to_string(port)) {}

Process& TestServer::join(const Words& arguments, const std::string& through) {
    Process& client = clients.emplace_back(
        joined({client_program, through.empty() ? address : through, "--headless", "--json"}, arguments),
        Words{"DISPLAY"});
    client.wait_for("joined");
    return client;
}

nlohmann::json TestServer::end_and_compare(int signal) {
    spectator_.reset();
    server.signal(signal);
    EXPECT_EQ(server.wait(), 0) << server.log();
    nlohmann::json state = nlohmann::json::parse(server.output());
    const auto compare = [&](const std::string& output) {
        const nlohmann::json seen = nlohmann::json::parse(output);
        for (const char* const key :
             {"tick", "hash", "terrain", "tiles", "characters", "seesaws", "props", "debris"}) {
            EXPECT_EQ(seen.at(key), state.at(key)) << key;
        }
    };
    for (Process& client : clients) {
        EXPECT_EQ(client.wait(), 0) << client.log();
        EXPECT_NE(client.log().find(" 0 repairs"), std::string::npos) << client.log();
        std::istringstream lines(client.output());
        int states = 0;
        for (std::string line; std::getline(lines, line); ++states) compare(line);
        EXPECT_GT(states, 0);
    }
    const Finished verdict = run_program({replay_program, "verify", folder / "match.rubble"});
    EXPECT_EQ(verdict.status, 0) << verdict.output << verdict.log;
    compare(run_program({client_program, folder / "match.rubble", "--headless", "--json"}).output);
    return state;
}

Spectator::Spectator(const std::string& address)
    : match_({.address = address, .client = {.name = "onlooker", .spectate = true}}, Instant::clock::now()) {
    if (!watch_until([] { return true; })) throw std::runtime_error("cannot watch " + address);
}

bool Spectator::watch_until(const std::function<bool()>& condition) {
    const bool stopped = eventually([&] {
        match_.advance(Instant::clock::now());
        if (match_.generation() == 0) return match_.finished();
        std::ranges::move(match_.take_events(), std::back_inserter(events_));
        return match_.finished() || condition();
    });
    return stopped && !match_.finished();
}

int Spectator::seen(EventType type, const std::string& player) const {
    return static_cast<int>(std::ranges::count_if(events_, [&](const Event& event) {
        return event.type == type && (player.empty() || event.player == player);
    }));
}

}  // namespace rubble
