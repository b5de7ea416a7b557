#include "common/net/connector.h"

#include "common/core/error.h"
#include "common/net/handshake.h"
#include "common/net/password.h"
#include "common/net/token.h"

namespace rubble {

namespace {
constexpr Duration connect_repeat_interval = std::chrono::milliseconds(200);
/// By then the cookie is nearly stale, and a connection whose reply never came has timed out at the server.
constexpr Duration request_again_after = std::chrono::seconds(10);
}  // namespace

struct Connector::State {
    ConnectOptions options;
    Instant started;
    ExchangeKeys own_keys;
    Bytes token;

    ConnectRequest connect_request;
    std::optional<Challenge> challenge;
    HandshakeKeys keys;
    Instant challenged_at;
    /// The connect request or the request, repeated until it is answered.
    Bytes step;
    Instant next_send;

    bool connected = false;
    std::optional<DisconnectReason> reason;
    DropCounts drops;

    void begin_attempt() {
        connect_request = {options.versions, random_bytes<16>()};
        challenge.reset();
        step = write_connect_request(connect_request);
    }

    std::optional<DisconnectReason> objection_to(const Challenge& offer) const {
        if (offer.version < options.versions.oldest || offer.version > options.versions.newest) {
            return DisconnectReason{
                DisconnectCode::other_version,
                fmt::format("it has {} to {}, and this client {} to {}", offer.server_versions.oldest,
                            offer.server_versions.newest, options.versions.oldest, options.versions.newest)};
        }
        if (options.pinned_key && *options.pinned_key != offer.server_key) {
            return DisconnectReason{DisconnectCode::wrong_server_key,
                                    "it showed " + key_text(offer.server_key)};
        }
        return std::nullopt;
    }

    /// Nothing if the server's key or share is no valid one.
    std::optional<Bytes> make_request(const Challenge& offer) {
        const std::optional<SharedKeys> lasting = exchange_as_client(own_keys, offer.server_key);
        if (!lasting) return std::nullopt;
        ResponseHeader header{connect_request, offer.cookie, own_keys.public_key};
        ResponseBody body{.status_only = options.status_only, .room = options.room, .hello = options.hello};
        std::optional<PasswordExchange> exchange;
        if (!options.status_only && offer.takes_token != 0 && !token.empty()) {
            body.token = token;
        } else if (!options.status_only && offer.takes_password != 0 && options.password) {
            header.password_share = exchange.emplace(*options.password, Side::client).share();
        }
        keys = {transcript_of(offer, header), *lasting};
        if (options.identity && !options.status_only)
            body.identity = prove_identity(*options.identity, keys.transcript);
        if (exchange) {
            const std::optional<Key> secret = exchange->secret(offer.password_share, keys.transcript);
            if (!secret) return std::nullopt;
            keys.password_secret = *secret;
            body.password_proof = password_proof(*secret);
        }
        return write_response(header, body, keys);
    }

    void take_challenge(ByteView datagram, Instant now) {
        challenge = read_challenge(datagram, connect_request);
        if (!challenge) {
            ++drops[Drop::malformed];
            return;
        }
        reason = objection_to(*challenge);
        if (reason) return;
        std::optional<Bytes> request = make_request(*challenge);
        if (!request) {
            reason = {DisconnectCode::protocol_error, "the server's key is not valid"};
            return;
        }
        step = std::move(*request);
        challenged_at = now;
        next_send = now;
    }

    std::optional<Connection> take_reply(ByteView datagram, Instant now) {
        const std::optional<Reply> reply = read_reply(datagram, keys);
        if (reply && std::holds_alternative<DisconnectReason>(*reply)) {
            reason = std::get<DisconnectReason>(*reply);
            return std::nullopt;
        }
        const Acceptance* acceptance = reply ? &std::get<Acceptance>(*reply) : nullptr;
        const auto fresh =
            acceptance ? exchange_as_client(own_keys, acceptance->fresh_server_key) : std::nullopt;
        if (!fresh) {
            ++drops[Drop::forged];
            return std::nullopt;
        }
        connected = true;
        const SharedKeys session = session_keys(keys, *fresh);
        return Connection({Side::client, acceptance->id, challenge->version, options.server,
                           session.to_server, session.to_client},
                          options.limits, now);
    }
};

Connector::Connector(ConnectOptions options, Instant now) : state_(std::make_unique<State>()) {
    if (options.room.size() > max_room_name_bytes) {
        throw InputError("a room's name is at most {} bytes", max_room_name_bytes);
    }
    if (options.hello.size() > max_hello_bytes)
        throw InputError("a greeting is at most {} bytes", max_hello_bytes);
    if (options.token) {
        state_->token = decode_token(*options.token);
        const JoinToken claims = *read_token(state_->token);
        if (!options.pinned_key) options.pinned_key = claims.server_key;
        if (options.room.empty()) options.room = claims.room;
    }
    state_->own_keys = exchange_keys(options.exchange_seed);
    state_->options = std::move(options);
    state_->started = now;
    state_->next_send = now;
    state_->begin_attempt();
}

Connector::Connector(Connector&&) noexcept = default;
Connector& Connector::operator=(Connector&&) noexcept = default;
Connector::~Connector() = default;

std::optional<Connection> Connector::receive(ByteView datagram, Instant now) {
    if (state_->connected || state_->reason) return std::nullopt;
    if (state_->challenge) return state_->take_reply(datagram, now);
    state_->take_challenge(datagram, now);
    return std::nullopt;
}

void Connector::flush(Instant now, Outbox& out) {
    State& state = *state_;
    if (state.connected || state.reason) return;
    if (now - state.started >= state.options.timeout) {
        state.reason = {DisconnectCode::no_answer};
        return;
    }
    if (state.challenge && now - state.challenged_at >= request_again_after) state.begin_attempt();
    if (now < state.next_send) return;
    out.push_back({state.options.server, state.step});
    state.next_send = now + connect_repeat_interval;
}

const std::optional<DisconnectReason>& Connector::reason() const {
    return state_->reason;
}

std::optional<Key> Connector::server_key() const {
    if (!state_->challenge) return std::nullopt;
    return state_->challenge->server_key;
}

const DropCounts& Connector::drops() const {
    return state_->drops;
}

}  // namespace rubble
