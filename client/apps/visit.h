#pragma once

#include "client/apps/options.h"
#include "client/bot/bot.h"

namespace rubble {

/// One stay on a server, from connecting to its end, with its log lines and its bot if it has one.
class Visit {
public:
    Visit(const LiveOptions& options, std::optional<Bot> bot, Instant now)
        : live_(options, now), address_(options.address), bot_(bot) {}

    LiveMatch& live() { return live_; }
    bool closed() const { return live_.client().state() == ClientState::closed; }
    /// Since it first saw the match.
    std::optional<double> seconds_played(Instant now) const;

    void advance(Instant now);

    /// Logs how the connection went. Returns false if it failed.
    bool sum_up() const;

private:
    void log_state() const;

    LiveMatch live_;
    std::string address_;
    std::optional<Bot> bot_;
    /// The state and the generation that were last logged.
    std::pair<ClientState, std::uint32_t> phase_{ClientState::connecting, 0};
    std::optional<Instant> joined_at_;
};

/// The command's seed, or else a random one.
std::uint64_t bot_seed(const ClientCommand& command);

}  // namespace rubble
