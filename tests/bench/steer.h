#pragma once

#include "client/core/client.h"
#include "common/bot/bot.h"

namespace rubble {

/// Gives a client its bot's input.
inline void steer(Client& client, Bot& bot) {
    if (client.state() != ClientState::playing || !bot.thinks_at(static_cast<Tick>(client.view_time())))
        return;
    if (const std::optional<Slot> slot = client.slot()) {
        client.set_input(bot.play(client.latest_world(), client.setup().settings, client.view(), *slot));
    }
}

}  // namespace rubble
