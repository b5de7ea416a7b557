#include "server/room/command_queue.h"

#include "common/core/error.h"

namespace rubble {

void CommandQueue::listen_to(const std::optional<Ticket>& ticket) {
    if (!ticket || ticket != ticket_) last_number_ = 0;
    ticket_ = ticket;
}

void CommandQueue::receive(CommandMessage command) {
    if (command.number != 0 && command.number <= last_number_) return;
    if (waiting_.size() == max_queued_player_commands) {
        throw InputError("too many commands: a player may send {} a second, and {} are waiting",
                         player_commands_per_s, waiting_.size());
    }
    last_number_ = command.number;
    waiting_.push_back(std::move(command));
}

std::optional<CommandMessage> CommandQueue::take(Instant now) {
    if (waiting_.empty() || !rate_.try_spend(1, now)) return std::nullopt;
    CommandMessage command = std::move(waiting_.front());
    waiting_.pop_front();
    return command;
}

}  // namespace rubble
