#pragma once

#include <atomic>
#include <list>
#include <mutex>
#include <thread>

#include "client/io/live_match.h"
#include "common/bot/bot.h"
#include "server/host/host.h"
#include "tests/bench/measure.h"
#include "tests/bench/steer.h"

namespace rubble {

/// Keeps this thread, and those that it starts, on the nth core that it may use now, while it lives.
class OnOneCore {
public:
    explicit OnOneCore(int nth);
    ~OnOneCore();

private:
    cpu_set_t before_{};
};

/// The real server on a loopback port, with all of its threads on the first core.
class LoopbackServer {
public:
    LoopbackServer(const Scenario& scenario, int rooms);
    ~LoopbackServer() { host_->stop(); }

    Endpoint endpoint() const { return endpoint_; }

    struct Ticks {
        std::size_t count = 0;
        TickTimes wall;
        TickTimes cpu;
    };
    /// Those since the last call.
    Ticks take_ticks();
    Tick ticks_played() const { return ticks_played_; }

private:
    std::mutex mutex_;
    Ticks ticks_;
    std::atomic<Tick> ticks_played_ = 0;
    double cpu_ms_ = 0;
    std::optional<Host> host_;
    Endpoint endpoint_;
    std::jthread thread_;
};

/// Real clients, each with its own socket, all played by the calling thread.
class LoopbackPlayers {
public:
    explicit LoopbackPlayers(const Endpoint& server) : address_(endpoint_text(server)) {}
    /// They leave, so that the server need not wait for them.
    ~LoopbackPlayers();

    /// Rooms are named by their numbers. One that is no bot walks to and fro.
    Client& add(int room, bool is_bot);

    /// Both play 60 frames a second, and throw if a connection fails. The first also throws after a minute.
    void play_until(const std::function<bool()>& done);
    void play_for(double seconds);

    bool all_playing() const;

private:
    struct Player {
        LiveMatch live;
        std::optional<Bot> bot;
        Player(const LiveOptions& options, Instant now) : live(options, now) {}
    };

    std::string address_;
    std::list<Player> players_;
};

/// What all threads but the calling one have used.
double other_threads_cpu_ms();

}  // namespace rubble
