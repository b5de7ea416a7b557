#include <utility>

#include <fmt/core.h>

#include "client/apps/console.h"
#include "client/apps/controls.h"
#include "client/apps/conversation_controls.h"
#include "client/apps/modes.h"
#include "client/apps/network_overlay.h"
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

/// The window's side of a live match.
class MatchWindow {
public:
    MatchWindow(const ClientCommand& command, Presenter& presenter, Session& session)
        : command_(command),
          presenter_(presenter),
          session_(session),
          live_(session.live()),
          window_(command.size) {
        if (plays_) presenter.overlays.help = help_rows(Seat::player);
    }

    bool closed() const { return window_.closed(); }

    /// Comes before the match's advance, so that a key shows in the very next picture.
    void read_controls() {
        Gestures gestures = window_.poll();
        if (plays_ && live_.generation() != 0) {
            for (TypedCommand& said :
                 conversation_.apply(gestures, to_vec(window_.picture_size()), presenter_.conversation))
                session_.send(std::move(said));
        }
        if (gestures.pressed({GLFW_KEY_ESCAPE})) window_.close();
        if (gestures.pressed({GLFW_KEY_F2})) shows_network_ = !shows_network_;
        if (live_.generation() == 0) return;
        control_view(gestures, plays_ ? Seat::player : Seat::spectator, presenter_);
        live_.client().set_focus(
            pixel_at(presenter_.camera().to_world(to_vec(window_.picture_size()) * 0.5F)));
        if (!plays_) return;
        input_ = control_character(gestures, input_, live_, presenter_.camera());
        live_.client().set_input(input_);
        // The keys are listed until the first step is taken.
        if (input_.move != 0 && !std::exchange(has_walked_, true)) presenter_.overlays.help.clear();
    }

    void show() {
        const Client& client = live_.client();
        if (client.state() == ClientState::loading) return draw_download(client.download());
        if (!client.has_match()) {
            return window_.show(presenter_.draw_waiting(
                window_.picture_size(), "Connecting to " + command_.live.address, std::nullopt));
        }
        network_.observe(client.stats(), Instant::clock::now());
        presenter_.overlays.network = shows_network_ ? network_.rows() : std::vector<TableRow>{};
        presenter_.overlays.notice = client.state() == ClientState::reconnecting ? "Reconnecting…" : "";
        window_.show(presenter_.draw(window_.picture_size()));
    }

private:
    void draw_download(Progress progress) {
        const std::string words = fmt::format("Loading the level: {} of {} kB",
                                              progress.received_bytes / 1000, progress.total_bytes / 1000);
        const double share = static_cast<double>(progress.received_bytes) /
                             std::max(static_cast<double>(progress.total_bytes), 1.0);
        window_.show(presenter_.draw_waiting(window_.picture_size(), words, share));
    }

    const ClientCommand& command_;
    Presenter& presenter_;
    Session& session_;
    LiveMatch& live_;
    Window window_;
    ConversationControls conversation_;
    NetworkOverlay network_;
    Input input_;
    bool plays_ = command_.bots == 0 && !command_.live.client.spectate;
    bool has_walked_ = false;
    bool shows_network_ = command_.live.link.has_value();
};

}  // namespace

int play_match(const ClientCommand& command) {
    const KeptKey kept = key_for(command);
    LiveOptions options = command.live;
    options.client.connect.identity = kept.key;
    Session session(options, command.commands,
                    command.bots > 0 ? std::optional(Bot(bot_seed(command))) : std::nullopt,
                    Instant::clock::now());
    Presenter presenter(session.live(), command);
    std::optional<MatchWindow> window;
    if (!command.headless) window.emplace(command, presenter, session);

    Pacer pacer(ticks_per_second);
    while (!session.closed() && !stop_requested() && !(window && window->closed())) {
        // A datagram that waited for the next frame would add to the round trip and the jitter.
        while (window && pacer.nap(listening_interval)) session.advance(Instant::clock::now());
        const Instant now = pacer.wait();
        if (window) window->read_controls();
        session.advance(now);
        presenter.observe();
        if (window) window->show();
        if (command.seconds && session.seconds_played(now) >= command.seconds) break;
    }
    finish_sending(std::array{&session});
    presenter.observe();
    const bool succeeded = session.sum_up();
    if (succeeded) presenter.report();
    hang_up(std::array{&session.live()});
    return succeeded ? 0 : 1;
}

}  // namespace rubble
