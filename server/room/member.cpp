#include "server/room/member.h"

#include <algorithm>
#include <utility>

#include "common/core/error.h"

namespace rubble {

void Member::read_messages(Match& match, Journal& journal) {
    Connection& connection = session->connection;
    Subscriber& subscriber = session->subscriber;
    try {
        for (const Channel channel : {Channel::urgent, Channel::bulk}) {
            while (const std::optional<Bytes> bytes = connection.next_reliable(channel)) {
                const ClientMessage message = decode_client_message(*bytes);
                if (std::holds_alternative<Repair>(message)) ++journal.stats.repairs;
                if (const auto* command = std::get_if<CommandMessage>(&message)) {
                    if (spectator) throw InputError("a spectator cannot send commands");
                    commands.receive(*command);
                }
                subscriber.receive(message);
            }
        }
        while (const std::optional<Bytes> bytes = connection.next_unreliable()) {
            const Inputs message = decode_inputs(*bytes);
            if (subscriber.receive(message) && !spectator) inputs.receive(message, match.simulation().tick());
        }
    } catch (const InputError& error) {
        connection.close({DisconnectCode::protocol_error, error.what()});
    }
}

void Member::play(Match& match, Instant now) {
    const bool is_watching = session && session->subscriber.watching();
    if (is_watching && !greeting.empty()) {
        const Event message{.tick = match.simulation().tick() + 1,
                            .type = EventType::message,
                            .player = name,
                            .text = std::exchange(greeting, {})};
        match.broadcast().collect({}, {&message, 1});
    }
    if (spectator) return;
    if (!has_character) {
        if (!is_watching) return;
        match.submit(Join{name, std::nullopt, team, account});
        has_character = true;
        applied = {};
    }
    Input input = inputs.take(match.simulation().tick());
    if (input.weapon >= match.simulation().setup().settings.weapons.size()) input.weapon = applied.weapon;
    if (input != applied) match.submit(SetInput{name, input});
    applied = input;
    submit_command(match, now);
}

bool Member::submit_command(Match& match, Instant now) {
    std::optional<CommandMessage> command = has_character ? commands.take(now) : std::nullopt;
    if (command) match.submit(PlayerCommand{name, std::move(command->name), std::move(command->args)});
    return command.has_value();
}

std::size_t Member::send_snapshot(Match& match, Instant now) {
    if (!session || !std::exchange(session->is_owed_a_snapshot, false)) return 0;
    return session->subscriber.send_snapshot(match.broadcast(), inputs.take_timing(), session->connection,
                                             now);
}

}  // namespace rubble
