#include <fmt/core.h>

#include "client/apps/console.h"
#include "client/apps/modes.h"
#include "client/apps/network_overlay.h"
#include "client/apps/screen.h"
#include "client/apps/session.h"
#include "client/io/keyring.h"
#include "common/core/error.h"
#include "common/core/text.h"

namespace rubble {
namespace {

constexpr auto listening_interval = std::chrono::milliseconds(3);

KeptKey key_for(const ClientCommand& command) {
    if (!command.identity.empty()) return {read_or_make_key(command.identity)};
    const ClientOptions& client = command.live.client;
    try {
        if (command.bots == 0 && client.needs_kept_key())
            return take_kept_key(state_folder() / "client", client.name);
    } catch (const InputError& error) {
        log_line(fmt::format("{}; playing with a new key, which is not kept (see --identity)", error.what()));
    }
    return {random_key()};
}

void show_match(const ClientCommand& command, const Client& client, NetworkOverlay& network, Screen& screen) {
    if (client.state() == ClientState::loading) {
        const Progress done = client.download();
        return screen.show_waiting(
            fmt::format("Loading the level: {} of {} kB", done.received_bytes / 1000,
                        done.total_bytes / 1000),
            static_cast<double>(done.received_bytes) / std::max(static_cast<double>(done.total_bytes), 1.0));
    }
    if (!client.has_match())
        return screen.show_waiting("Connecting to " + command.live.address, std::nullopt);
    network.observe(client.stats(), Instant::clock::now());
    screen.show(screen.shows_network ? std::optional(network.panel()) : std::nullopt);
}

}  // namespace

int play_match(const ClientCommand& command) {
    const KeptKey kept = key_for(command);
    LiveOptions options = command.live;
    options.client.connect.identity = kept.key;
    Session session(options, command.commands,
                    command.bots > 0 ? std::optional(Bot(bot_seed(command))) : std::nullopt,
                    Instant::clock::now());
    Screen screen(session.live(), command);
    screen.shows_network = command.live.link.has_value();
    NetworkOverlay network;

    Pacer pacer(ticks_per_second);
    while (!session.closed() && !stop_requested() && !screen.closed()) {
        // A datagram that waited for the next frame would add to the round trip and the jitter.
        while (screen.has_window() && pacer.nap(listening_interval)) session.advance(Instant::clock::now());
        const Instant now = pacer.wait();
        if (screen.has_window()) screen.control(now);
        session.advance(now);
        screen.observe();
        if (screen.has_window()) show_match(command, session.live().client(), network, screen);
        if (command.seconds && session.seconds_played(now) >= command.seconds) break;
    }
    finish_sending(std::array{&session});
    screen.observe();
    const bool succeeded = session.sum_up();
    if (succeeded) screen.report();
    hang_up(std::array{&session.live()});
    return succeeded ? 0 : 1;
}

}  // namespace rubble
