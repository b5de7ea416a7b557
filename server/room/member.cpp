#include "server/room/member.h"

#include <algorithm>

#include "common/core/error.h"

namespace rubble {

void Member::read_messages(Match& match, Journal& journal) {
    auto& [connection, subscriber] = *line;
    try {
        for (const Lane lane : {Lane::urgent, Lane::bulk}) {
            while (const std::optional<Bytes> bytes = connection.next_reliable(lane)) {
                const ClientMessage message = decode_client_message(*bytes);
                if (std::holds_alternative<Repair>(message)) ++journal.stats.repairs;
                subscriber.receive(message);
            }
        }
        while (const std::optional<Bytes> bytes = connection.next_unreliable()) {
            const Inputs message = decode_inputs(*bytes);
            if (subscriber.receive(message) && !spectator) inputs.receive(message, match.simulation().tick());
        }
    } catch (const InputError& error) {
        connection.close({Reason::protocol_error, error.what()});
    }
}

void Member::play(Match& match) {
    if (spectator) return;
    if (!has_character) {
        if (!line || !line->subscriber.watching()) return;
        match.submit(Join{name, std::nullopt, team});
        has_character = true;
        applied = {};
    }
    Input input = inputs.take(match.simulation().tick());
    if (input.weapon >= match.simulation().setup().settings.weapons.size()) input.weapon = applied.weapon;
    if (input != applied) match.submit(SetInput{name, input});
    applied = input;
}

void Member::send(Match& match, Instant now) {
    const Rect bounds = match.simulation().setup().level->bounds;
    Interest interest{{bounds.x + bounds.width / 2, bounds.y + bounds.height / 2}};
    const std::vector<CharacterView>& characters = match.simulation().view().characters;
    const auto own = std::ranges::find(characters, name, &CharacterView::name);
    if (own != characters.end()) interest = {own->state.centre, own->slot};
    interest.focus = line->subscriber.focus().value_or(interest.focus);
    line->subscriber.send(match.broadcast(), {name, interest, inputs.take_timing()}, line->connection, now);
}

}  // namespace rubble
