#pragma once

#include <algorithm>
#include <csignal>
#include <memory>

#include <gmock/gmock.h>
#include <nlohmann/json.hpp>

#include "server/host/web/http_client.h"
#include "tests/support/process.h"

namespace rubble {

using Words = std::vector<std::string>;

inline Words program(const std::string& name, Words first, const Words& more = {}) {
    first.insert(first.begin(), RUBBLE_BIN_DIR "/rubble-" + name);
    first.insert(first.end(), more.begin(), more.end());
    return first;
}

/// A scenario of flat ground, this wide.
inline std::string flat_scenario(int width = 320) {
    return "[world]\nwidth = " + std::to_string(width) +
           "\nheight = 200\n[[object]]\nclass = 'spawn'\nx = 40\ny = 60\n[[object]]\nclass = 'terrain'\nx = "
           "0\ny = 100\nwidth = 320\nheight = 100\n";
}

/// Writes NAME.toml, of flat ground, and its rules as NAME.lua. Returns the scenario's path.
inline std::string write_game(const TemporaryFolder& folder, const std::string& name,
                              const std::string& rules, const std::string& tables = "") {
    folder.write(name + ".lua", rules);
    return folder.write(name + ".toml", "rules = '" + name + ".lua'\n" + flat_scenario() + tables);
}

inline bool is_installed(const std::string& name) {
    return run_program({"sh", "-c", "command -v \"$0\"", name}).status == 0;
}

inline HostPort on_loopback(const std::string& port) {
    return {"127.0.0.1", static_cast<std::uint16_t>(std::stoi(port))};
}

/// A real rubble-server on flat ground, with free ports and the admin API.
struct RunningServer {
    explicit RunningServer(const Words& flags = {}, const Words& variables = {})
        : process(program("server",
                          {folder.write("flat.toml", flat_scenario()), "--listen", "127.0.0.1:0", "--http",
                           ":0", "--admin-token-file", folder.write("admin", "open-sesame\n")},
                          flags),
                  variables),
          port(process.wait_for(R"(listening on \S+:(\d+))")),
          http_port(process.wait_for(R"(HTTP on \S+:(\d+))")) {}

    HostPort http() const { return on_loopback(http_port); }

    HttpResponse call(const std::string& method, const std::string& path, const std::string& body = "",
                      const std::string& token = "open-sesame") const {
        return call_http(http(), {method, path, body, "Bearer " + token}, test_patience);
    }

    /// A signal to the first room.
    int signal(const std::string& name, const nlohmann::json& args = nullptr) const {
        return call("POST", "/admin/rooms/main/signal", nlohmann::json{{"name", name}, {"args", args}}.dump())
            .status;
    }

    nlohmann::json status() const { return nlohmann::json::parse(call("GET", "/status").body); }

    bool metrics_have(const std::string& text) const {
        return call("GET", "/metrics").body.find(text) != std::string::npos;
    }

    Words client(const Words& flags) const {
        return program("client", {"127.0.0.1:" + port, "--headless"}, flags);
    }

    /// A client that has joined, and stays.
    std::unique_ptr<Process> join(const Words& flags = {}) const {
        auto player = std::make_unique<Process>(client(flags));
        player->wait_for("joined");
        return player;
    }

    /// What a client that stays a moment says.
    std::string visit(Words flags = {}) const {
        flags.insert(flags.end(), {"--seconds", "0.05"});
        return run_program(client(flags)).log;
    }

    int stop() {
        process.signal(SIGINT);
        return process.wait();
    }

    TemporaryFolder folder;
    Process process;
    std::string port;
    std::string http_port;
};

inline Words recordings_in(const std::filesystem::path& folder) {
    Words paths;
    for (const auto& entry : std::filesystem::directory_iterator(folder)) {
        if (entry.path().extension() == ".rubble") paths.push_back(entry.path());
    }
    return paths;
}

}  // namespace rubble
