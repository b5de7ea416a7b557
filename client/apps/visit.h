#pragma once

#include "client/apps/options.h"
#include "client/bot/bot.h"
#include "client/io/loading_watch.h"

namespace rubble {

/// One stay on a server, from connecting to its end, with its log lines and its bot if it has one.
class Visit {
public:
    Visit(const LiveOptions& options, std::optional<Bot> bot, Instant now)
        : live_(options, now),
          address_(options.address),
          name_(options.client.name),
          bot_(bot),
          watch_(now) {}

    LiveMatch& live() { return live_; }
    bool closed() const { return live_.client().state() == ClientState::closed; }
    bool got_in() const { return joined_at_.has_value(); }
    /// Since it first saw the match.
    std::optional<double> seconds_played(Instant now) const;

    void advance(Instant now);

    /// Logs how the connection went. Returns false if it failed, or never got in.
    bool sum_up() const;

private:
    void log_state() const;
    void watch_loading(Instant now);
    std::string who() const;

    LiveMatch live_;
    std::string address_;
    /// As it was asked for.
    std::string name_;
    std::optional<Bot> bot_;
    LoadingWatch watch_;
    /// Set once it has given up on a download.
    std::optional<std::string> stall_;
    /// The state and the generation that were last logged.
    std::pair<ClientState, std::uint32_t> phase_{ClientState::connecting, 0};
    std::optional<Instant> joined_at_;
};

/// The command's seed, or else a random one.
std::uint64_t bot_seed(const ClientCommand& command);

}  // namespace rubble
