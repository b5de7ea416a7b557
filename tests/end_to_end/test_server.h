#pragma once

#include <list>

#include <nlohmann/json.hpp>

#include "client/io/live_match.h"
#include "tests/support/process.h"

namespace rubble {

using Words = std::vector<std::string>;

inline const std::string client_program = RUBBLE_BIN_DIR "/rubble-client";
inline const std::string replay_program = RUBBLE_BIN_DIR "/rubble-replay";

Words joined(Words first, const Words& second);

/// Records 600 ticks of the yard, with a crater at (100, 300) from tick 31 on. Returns the file's path.
std::string record_yard(const TemporaryFolder& folder);

/// A spectator within the test, to wait for things to happen in a match.
class Spectator {
public:
    explicit Spectator(const std::string& address);
    ~Spectator() { hang_up(std::array{&match_}); }

    /// False if it has not come true within `test_patience`.
    bool watch_until(const std::function<bool()>& condition);

    const View& view() const { return match_.view(); }
    const World& world() const { return match_.world(); }
    /// How many events of a type it has seen, by one player or by all.
    int seen(EventType type, const std::string& player = "") const;

private:
    LiveMatch match_;
    std::vector<Event> events_;
};

/// A real server that records its match, and the clients that were started for it.
class TestServer {
public:
    /// With no level among the arguments it plays the yard, 640 by 400: green ground from y = 300 down, a
    /// wall of tiles, an enemy, and a spawn over a seesaw.
    explicit TestServer(const Words& arguments = {}, const std::string& host = "127.0.0.1");

    /// Starts a headless client that prints its state, and waits until it has joined.
    Process& join(const Words& arguments, const std::string& through = "");

    /// A spectator that stays until the end.
    Spectator& watch() { return spectator_.emplace(address); }

    /// Stops the server. Each client must end well with the server's last state, and the recording verify.
    nlohmann::json end_and_compare(int signal);

    TemporaryFolder folder;
    Process server;
    std::uint16_t port;
    std::string address;
    std::list<Process> clients;

private:
    std::optional<Spectator> spectator_;
};

}  // namespace rubble
