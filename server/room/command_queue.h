#pragma once

#include <deque>
#include <optional>

#include "common/net/rates.h"
#include "common/protocol/client_messages.h"

namespace rubble {

inline constexpr int player_commands_per_s = 20;
inline constexpr int player_command_burst = 60;
inline constexpr std::size_t max_queued_player_commands = 256;

/// One player's commands, from when they come until their turn. A command past the rate limit waits, so none
/// is lost or overtaken.
class CommandQueue {
public:
    /// For each new connection. The same ticket is the same client, whose numbers go on.
    void listen_to(const std::optional<Ticket>& ticket);
    /// Ignores a repeat. Throws an InputError that states the limit if too many are waiting.
    void receive(CommandMessage command);
    /// The oldest, if the rate allows.
    std::optional<CommandMessage> take(Instant now);

private:
    std::optional<Ticket> ticket_;
    std::uint32_t last_number_ = 0;
    std::deque<CommandMessage> waiting_;
    RateLimit rate_{player_commands_per_s, player_command_burst};
};

}  // namespace rubble
