#include <regex>

#include "common/core/files.h"
#include "server/host/stop_signals.h"
#include "tests/server/host/running_server.h"

namespace rubble {

namespace {

std::string deployment_file(const std::string& name) {
    return std::string(text_of(read_file(RUBBLE_SOURCE_DIR "/docker/" + name, 1 << 16)));
}

/// Each RUBBLE_* variable that a file sets, as NAME=value.
Words variables_in(const std::string& name) {
    const std::string text = std::regex_replace(deployment_file(name), std::regex("#.*"), "");
    const std::regex variable(R"re(\b(RUBBLE_\w+)(?:=|: |, value: )"?([^"\s}]+))re");
    Words variables;
    for (std::sregex_iterator match(text.begin(), text.end(), variable), end; match != end; ++match)
        variables.push_back(match->format("$1=$2"));
    return variables;
}

}  // namespace

TEST(Deployment, TheImageAndTheFleetLeaveTheSidecarItsPort) {
    const auto log_in_pod = [](Words variables) {
        EXPECT_THAT(variables, testing::Contains(testing::StartsWith("RUBBLE_HTTP=")));
        variables.emplace_back("AGONES_SDK_HTTP_PORT=9358");
        // The image has the page, which this build may lack.
        const TemporaryFolder page;
        page.write("index.html", "");
        return run_program(program("server", {"--check", "--web-dir", page.path()}), variables).log;
    };
    EXPECT_THAT(log_in_pod({"RUBBLE_HTTP=:8080"}), testing::HasSubstr("sidecar needs port 8080"));
    EXPECT_EQ(log_in_pod(variables_in("Dockerfile")), "");
    EXPECT_EQ(log_in_pod(variables_in("agones/fleet.yaml")), "");
}

TEST(Deployment, TheFleetAndTheComposeFilePublishThePortThatBrowsersPlayOn) {
    for (const auto& [name, port] :
         {std::pair{"agones/fleet.yaml", "containerPort: 8000\n          protocol: TCP"},
          std::pair{"compose/compose.yaml", "\"8000:8000\""}}) {
        EXPECT_THAT(variables_in(name), testing::Contains("RUBBLE_WEB=:8000")) << name;
        EXPECT_THAT(deployment_file(name), testing::HasSubstr(port)) << name;
    }
}

TEST(Deployment, TheUnitAndTheComposeFileKeepTheirMatchOverARestart) {
    for (const char* name : {"systemd/rubble-server.service", "compose/compose.yaml"}) {
        const TemporaryFolder state;
        Words variables = variables_in(name);
        for (std::string& variable : variables)
            variable = std::regex_replace(variable, std::regex("/var/lib/rubble"), state.path().string());
        const Words command =
            program("server", {state.write("flat.toml", flat_scenario()), "--listen", "127.0.0.1:0", "--http",
                               "127.0.0.1:0", "--web", "127.0.0.1:0", "--ticks"});
        for (const char* ticks : {"2", "4"}) {
            Words words = command;
            words.emplace_back(ticks);
            const Finished run = run_program(words, variables);
            EXPECT_EQ(run.status, 0) << run.log;
            EXPECT_EQ(run.log.find("resuming") != std::string::npos, words.back() == "4") << run.log;
        }
    }
}

TEST(Deployment, NoSupervisorKillsTheServerBeforeItsOwnDeadline) {
    for (const auto& [name, key] : {std::pair{"agones/fleet.yaml", "terminationGracePeriodSeconds"},
                                    std::pair{"compose/compose.yaml", "stop_grace_period"}}) {
        const auto options =
            nlohmann::json::parse(run_program(program("server", {"--check"}), variables_in(name)).output);
        const std::chrono::seconds drain(std::stoi(options["options"]["drain"]["value"].get<std::string>()));
        const std::string text = deployment_file(name);
        std::smatch grace;
        ASSERT_TRUE(std::regex_search(text, grace, std::regex(key + std::string(R"(: (\d+)s?\n)")))) << name;
        EXPECT_GT(std::chrono::seconds(std::stoi(grace[1])), drain + StopSignals::timeout) << name;
    }
    // The unit's drain is set in another file.
    EXPECT_THAT(deployment_file("systemd/rubble-server.service"),
                testing::HasSubstr("\nTimeoutStopSec=infinity\n"));
}

}  // namespace rubble
