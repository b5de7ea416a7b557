#pragma once

#include <deque>

#include "client/apps/options.h"
#include "client/io/loading_watch.h"
#include "common/bot/bot.h"

namespace rubble {

/// One client's time on a server, from connecting to its end, with its log lines and its bot if it has one.
class Session {
public:
    Session(const LiveOptions& options, const std::vector<TypedCommand>& commands, std::optional<Bot> bot,
            Instant now)
        : live_(options, now),
          address_(options.address),
          name_(options.client.name),
          commands_(commands.begin(), commands.end()),
          bot_(std::move(bot)),
          watch_(now) {}

    LiveMatch& live() { return live_; }
    bool closed() const { return live_.client().state() == ClientState::closed; }
    bool got_in() const { return joined_at_.has_value(); }
    /// Since it first saw the match.
    std::optional<double> seconds_played(Instant now) const;

    /// Queues a command. One is sent at each advance(), once the player's character is in the match.
    void send(TypedCommand command) { commands_.push_back(std::move(command)); }
    bool has_commands_left() const { return got_in() && !closed() && !commands_.empty(); }

    void advance(Instant now);

    /// Logs how the connection went. Returns false if it failed, or never got in.
    bool sum_up() const;

private:
    void log_state() const;
    void watch_loading(Instant now);
    void send_next_command();
    std::string who() const;

    LiveMatch live_;
    std::string address_;
    /// The name that was asked for, which the server may not have given.
    std::string name_;
    std::deque<TypedCommand> commands_;
    std::optional<Bot> bot_;
    LoadingWatch watch_;
    /// Set once it has given up on a download.
    std::optional<std::string> stall_;
    /// The state and the generation that were last logged.
    std::pair<ClientState, std::uint32_t> phase_{ClientState::connecting, 0};
    std::optional<Instant> joined_at_;
};

/// Stays up to 3 s longer for commands that have not had their turn.
void finish_sending(std::span<Session* const> sessions);

/// The command's seed, or else a random one.
std::uint64_t bot_seed(const ClientCommand& command);

}  // namespace rubble
