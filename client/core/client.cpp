#include "client/core/client.h"

#include <algorithm>

#include "client/core/message_handler.h"
#include "client/core/predictor.h"
#include "client/core/server_link.h"
#include "common/core/error.h"
#include "common/world/arguments.h"
#include "common/world/limits.h"

namespace rubble {
namespace {

constexpr std::size_t max_kept_events = 4096;
constexpr std::size_t max_waiting_commands = 64;
/// How often a client with no new input still says where it looks and how many edits it has.
constexpr std::chrono::milliseconds report_period{50};
/// After the final state, the server's goodbye only adds a reason.
constexpr std::chrono::seconds goodbye_patience{2};

Hello hello_from(const ClientOptions& options) {
    if (options.name.size() > max_name_bytes)
        throw InputError("a name may have at most {} bytes", max_name_bytes);
    if (options.team < 0 || options.team > max_teams)
        throw InputError("a team must be from 0 to {}", max_teams);
    return {.name = options.name,
            .spectate = options.spectate,
            .team = options.team,
            .encoding = options.encoding,
            .reads_packed_paint = options.encoding == Encoding::packed,
            .takes_unacked_baselines = true};
}

}  // namespace

struct Client::State {
    ServerLink link;
    bool spectator = false;
    MessageHandler handler;
    std::optional<Pixel> focus;
    Instant reported_at;
    std::optional<Instant> concluded_at;

    /// The replica that is drawn. In a change of level it stays the old one until the new one has a picture.
    std::shared_ptr<Replica> shown;
    std::uint32_t generation = 0;
    Predictor predictor;
    PredictionCounts counts;
    std::deque<Event> events;
    /// Encoded. The first `commands_sent` are with the connection, and stay until it has delivered them.
    std::deque<Bytes> commands;
    std::size_t commands_sent = 0;
    std::uint32_t last_command_number = 0;
    std::optional<Instant> heard_at;
    Duration silence{};
    mutable std::optional<View> view;

    bool is_live() const { return shown && shown == handler.replica(); }

    void read_messages(Connection& connection, Instant now) {
        std::vector<ClientMessage> replies;
        try {
            for (const Channel channel : {Channel::urgent, Channel::bulk}) {
                while (const std::optional<Bytes> bytes = connection.next_reliable(channel)) {
                    handler.receive(decode_server_message(*bytes), replies);
                }
            }
            while (const std::optional<Bytes> bytes = connection.next_unreliable()) {
                handler.receive(decode_snapshot(*bytes), connection.stats().round_trip, now, replies);
            }
        } catch (const InputError& error) {
            link.close({DisconnectCode::protocol_error, error.what()});
        }
        if (connection.reason()) return;
        for (const ClientMessage& reply : replies)
            connection.send_reliable(Channel::urgent, encode_client_message(reply));
        for (const Ack ack : connection.take_acks()) {
            if (ack.delivered) handler.inputs().note_delivered(ack.message);
        }
    }

    void send_inputs(Connection& connection, const Replica& replica, Instant now) {
        InputLog& inputs = handler.inputs();
        const bool is_rewound = replica.has_picture() && replica.setup().settings.network.rewind > 0;
        const bool has_news =
            !spectator && inputs.advance(now, is_rewound ? std::optional(replica.time()) : std::nullopt);
        if (!has_news && now - reported_at < report_period) return;
        Inputs message{.epoch = replica.epoch(), .edit_count = replica.ground().edit_count(), .focus = focus};
        inputs.add_unacknowledged(message);
        inputs.note_sent(connection.send_unreliable(encode_inputs(message)));
        reported_at = now;
    }

    /// The backlog is the end of the channel's stream, so whatever lies further back has been delivered.
    void forget_delivered_commands(const Connection& connection) {
        std::size_t kept = 0;
        for (std::size_t bytes = 0;
             kept < commands_sent && bytes < connection.backlog_bytes(Channel::urgent);)
            bytes += commands[commands_sent - ++kept].size();
        for (; commands_sent > kept; --commands_sent) commands.pop_front();
    }

    void send_commands(Connection& connection) {
        forget_delivered_commands(connection);
        if (!is_live() || !shown->slot_of(handler.name())) return;
        // The rest wait here, so that a caller who sends too many is told and the connection is not lost.
        while (commands_sent < commands.size() &&
               connection.backlog_bytes(Channel::urgent) < 4 * max_arguments_bytes)
            connection.send_reliable(Channel::urgent, commands[commands_sent++]);
    }

    void move_picture(const std::shared_ptr<Replica>& replica, Instant now) {
        const auto kept = std::ssize(events);
        replica->advance(now, events);
        events.erase(
            std::remove_if(events.begin() + kept, events.end(),
                           [&](const Event& event) { return predictor.has_shown(event, handler.name()); }),
            events.end());
        while (events.size() > max_kept_events) events.pop_front();
        if (!replica->has_picture()) return;
        if (replica != shown) {
            shown = replica;
            ++generation;
            predictor = {};
        }
        const std::optional<Slot> slot = spectator ? std::nullopt : shown->slot_of(handler.name());
        if (slot && !shown->final_state()) {
            predictor.advance(*shown, *slot, handler.inputs(), now, counts, events);
        } else {
            predictor = {};
            shown->ground().show_predicted({});
        }
        view.reset();
    }

    void await_goodbye(Instant now) {
        concluded_at = concluded_at.value_or(now);
        const Connection* connection = link.connection();
        const bool heard = connection != nullptr && connection->reason();
        if (!heard && now - *concluded_at >= goodbye_patience) link.close({DisconnectCode::match_ended});
    }
};

Client::Client(ClientOptions options, Instant now) {
    const Hello hello = hello_from(options);
    state_ =
        std::make_unique<State>(State{ServerLink(std::move(options.connect), hello, now), hello.spectate});
}

Client::Client(Client&&) noexcept = default;
Client& Client::operator=(Client&&) noexcept = default;
Client::~Client() = default;

void Client::receive(const Endpoint& from, ByteView datagram, Instant now) {
    state_->link.receive(from, datagram, now);
}

void Client::set_input(const Input& input) {
    state_->handler.inputs().set(input);
}

void Client::set_focus(Pixel centre) {
    state_->focus = centre;
}

void Client::send(std::string_view name, std::string_view args) {
    if (state_->spectator) throw InputError("a spectator cannot send commands");
    if (state_->commands.size() - state_->commands_sent >= max_waiting_commands)
        throw InputError("{} commands are waiting already", max_waiting_commands);
    check_command_name(name);
    state_->commands.push_back(encode_client_message(
        CommandMessage{std::string(name), canonical_arguments(args), ++state_->last_command_number}));
}

void Client::advance(Instant now, Outbox& out) {
    State& client = *state_;
    if (Connection* connection = client.link.connection(); connection != nullptr && !client.link.reason()) {
        client.heard_at = connection->last_heard();
        client.read_messages(*connection, now);
        if (const std::shared_ptr<Replica>& replica = client.handler.replica()) {
            if (replica->final_state()) {
                client.await_goodbye(now);
            } else if (!connection->reason()) {
                client.send_inputs(*connection, *replica, now);
                client.send_commands(*connection);
            }
            client.move_picture(replica, now);
        }
    }
    client.link.flush(now, out);
    client.link.watch(client.handler.level_id(), now);
    if (client.link.connection() == nullptr) {
        client.handler.restart();
        client.commands_sent = 0;
    }
    client.silence = client.link.reason() ? Duration() : now - client.heard_at.value_or(now);
}

void Client::leave() {
    state_->link.close({DisconnectCode::left});
}

ClientState Client::state() const {
    const ServerLink& link = state_->link;
    if (link.reason()) return ClientState::closed;
    if (link.connection() == nullptr)
        return link.connections() == 0 ? ClientState::connecting : ClientState::reconnecting;
    return state_->is_live() && download().total_bytes == 0 ? ClientState::playing : ClientState::loading;
}

const std::optional<DisconnectReason>& Client::reason() const {
    return state_->link.reason();
}

bool Client::finished() const {
    return state_->link.finished();
}

bool Client::is_sending() const {
    const Connection* connection = state_->link.connection();
    return !reason() && (state_->commands_sent < state_->commands.size() ||
                         (connection != nullptr && connection->backlog_bytes(Channel::urgent) != 0));
}

Progress Client::download() const {
    const Connection* connection = state_->link.connection();
    if (connection == nullptr) return {};
    const Progress level = connection->progress(Channel::bulk);
    return level.total_bytes != 0 || state_->is_live() ? level : connection->progress(Channel::urgent);
}

std::optional<Key> Client::server_key() const {
    return state_->link.server_key();
}

ClientStats Client::stats() const {
    const State& client = *state_;
    ClientStats stats{.silence = client.silence,
                      .predicted_ticks = client.counts.predicted_ticks,
                      .corrected_ticks = client.counts.corrected_ticks,
                      .repairs = client.handler.repairs(),
                      .reconnections = std::max<std::uint64_t>(client.link.connections(), 1) - 1};
    if (const Connection* connection = client.link.connection()) stats.connection = connection->stats();
    if (client.shown) {
        stats.interpolation_delay =
            from_seconds(std::max(0.0, client.shown->newest_tick() - view_time()) * tick_seconds);
    }
    return stats;
}

bool Client::has_match() const {
    return state_->shown != nullptr;
}

std::uint32_t Client::generation() const {
    return state_->generation;
}

const MatchSetup& Client::setup() const {
    return state_->shown->setup();
}

const World& Client::world() const {
    return state_->shown->ground().shown();
}

const World& Client::latest_world() const {
    return state_->shown->ground().latest();
}

const View& Client::view() const {
    if (!state_->view) {
        state_->view = state_->shown->view();
        state_->predictor.apply_to(*state_->view);
    }
    return *state_->view;
}

double Client::view_time() const {
    return state_->shown->time();
}

const std::string& Client::name() const {
    return state_->handler.name();
}

std::optional<Slot> Client::slot() const {
    if (!has_match() || state_->spectator) return std::nullopt;
    const auto own = std::ranges::find(view().characters, name(), &CharacterView::name);
    return own == view().characters.end() ? std::nullopt : std::optional(own->slot);
}

std::vector<Rect> Client::take_changes() {
    return has_match() ? state_->shown->ground().take_changes() : std::vector<Rect>();
}

std::vector<Event> Client::take_events() {
    std::vector<Event> events(state_->events.begin(), state_->events.end());
    state_->events.clear();
    return events;
}

std::optional<std::uint64_t> Client::final_hash() const {
    if (!has_match() || !state_->shown->final_state()) return std::nullopt;
    return state_->shown->final_state()->hash;
}

}  // namespace rubble
