#include "server/room/command_queue.h"

#include "common/core/error.h"

namespace rubble {

void CommandQueue::receive(CommandMessage command) {
    if (waiting_.size() == max_queued_player_commands) {
        throw InputError("too many commands: a player may send {} a second, and {} are waiting",
                         player_commands_per_s, waiting_.size());
    }
    waiting_.push_back(std::move(command));
}

std::optional<CommandMessage> CommandQueue::take(Instant now) {
    if (waiting_.empty() || !rate_.try_spend(1, now)) return std::nullopt;
    CommandMessage command = std::move(waiting_.front());
    waiting_.pop_front();
    return command;
}

}  // namespace rubble
