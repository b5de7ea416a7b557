#pragma once

#include <memory>

#include <gmock/gmock.h>
#include <httplib.h>
#include <nlohmann/json.hpp>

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
           "\nheight = 200\n[[object]]\nclass = 'terrain'\nx = 0\ny = 100\nwidth = 320\nheight = 100\n";
}

struct HttpAnswer {
    int status = 0;
    std::string body;
};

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

    HttpAnswer call(const std::string& method, const std::string& path, const std::string& body = "",
                    const std::string& token = "open-sesame") const {
        httplib::Request request;
        request.method = method;
        request.path = path;
        request.body = body;
        request.set_header("Authorization", "Bearer " + token);
        httplib::Client client("127.0.0.1", std::stoi(http_port));
        client.set_read_timeout(test_patience);
        const httplib::Result result = client.send(request);
        return result ? HttpAnswer{result->status, result->body} : HttpAnswer{};
    }

    nlohmann::json status() const { return nlohmann::json::parse(call("GET", "/status").body); }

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
