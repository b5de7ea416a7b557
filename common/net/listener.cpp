#include "common/net/listener.h"

#include <bit>
#include <map>
#include <unordered_map>

#include "common/net/authenticator.h"
#include "common/net/packet.h"

namespace rubble {

namespace {

constexpr std::uint32_t cookie_lifetime_s = 15;
constexpr int max_repeated_replies = 64;

/// A request that was answered. It is kept while its cookie lives, so a repeat or a replay joins nobody.
struct AnsweredRequest {
    Bytes reply;
    int repeats = 0;
};

}  // namespace

struct Listener::State {
    ListenerOptions options;
    ExchangeKeys own_keys = exchange_keys(options.secret_key);
    Authenticator authenticator{options, own_keys.public_key};
    Key cookie_secret = random_key();
    /// Cookies count their time from the first datagram, so that they do not show the machine's uptime.
    std::optional<Instant> epoch;

    /// Requests cost curve arithmetic. The overall limit also bounds `answered`.
    SubnetLimits requests_by_subnet{100, 400};
    RateLimit requests{500, 1000};
    std::map<std::pair<std::uint32_t, std::array<std::uint8_t, 16>>, AnsweredRequest> answered;

    /// Each open connection, with its token's fingerprint.
    std::unordered_map<ConnectionId, std::optional<std::string>> live;
    ListenerStats stats;

    Arrival drop(Drop cause) {
        ++stats.drops[cause];
        return {};
    }

    std::uint32_t clock_s(Instant now) {
        if (!epoch) epoch = now;
        return static_cast<std::uint32_t>(to_seconds(std::max(now, *epoch) - *epoch));
    }

    Cookie cookie_for(const Endpoint& from, const ConnectRequest& connect_request,
                      std::uint32_t issued_s) const {
        Bytes subject;
        put_fields(subject, cookie_secret, issued_s, from.address, from.port, connect_request);
        return {issued_s, short_digest({subject})};
    }

    Challenge challenge_for(const ConnectRequest& connect_request, const Cookie& cookie) const {
        Challenge challenge{
            .server_versions = options.versions, .server_key = own_keys.public_key, .cookie = cookie};
        const std::uint16_t newest = std::min(connect_request.versions.newest, options.versions.newest);
        // A client that is too old is challenged too, since only a refusal can tell it in words to upgrade.
        if (newest >= connect_request.versions.oldest) challenge.version = newest;
        authenticator.announce(challenge);
        return challenge;
    }

    void take_connect_request(const Endpoint& from, const ConnectRequest& connect_request, Instant now,
                              Outbox& out) {
        const Challenge challenge =
            challenge_for(connect_request, cookie_for(from, connect_request, clock_s(now)));
        if (challenge.version == 0) ++stats.refusals[static_cast<std::size_t>(DisconnectCode::other_version)];
        out.push_back({from, write_challenge(challenge, connect_request)});
    }

    /// True if the request is new, and from an address that has proven itself and is within its rate.
    bool screen_request(const Endpoint& from, const ResponseHeader& header, Instant now, Outbox& out) {
        const std::uint32_t now_s = clock_s(now);
        while (!answered.empty() && answered.begin()->first.first + cookie_lifetime_s < now_s) {
            answered.erase(answered.begin());
        }
        const Cookie& cookie = header.cookie;
        if (now_s - cookie.issued_s > cookie_lifetime_s ||
            !same_secret(cookie.tag, cookie_for(from, header.connect_request, cookie.issued_s).tag)) {
            drop(Drop::bad_cookie);
        } else if (const auto old = answered.find({cookie.issued_s, cookie.tag}); old != answered.end()) {
            if (old->second.repeats < max_repeated_replies) {
                ++old->second.repeats;
                out.push_back({from, old->second.reply});
            }
            drop(Drop::replayed);
        } else if (!requests_by_subnet.of(from.address).try_spend(1, now) || !requests.try_spend(1, now)) {
            drop(Drop::rate_limited);
        } else {
            return true;
        }
        return false;
    }

    Arrival take_request(const Endpoint& from, const ResponseHeader& header, ByteView datagram, Instant now,
                         Outbox& out) {
        if (!screen_request(from, header, now, out)) return {};
        const Challenge challenge = challenge_for(header.connect_request, header.cookie);
        const std::optional<SharedKeys> lasting = exchange_as_server(own_keys, header.client_key);
        if (challenge.version == 0 || !lasting) return drop(Drop::forged);

        const auto handshake = std::make_shared<Handshake>(
            Handshake{from, challenge.version, header, {transcript_of(challenge, header), *lasting}});
        std::optional<ResponseBody> body = read_request_body(datagram, handshake->keys);
        if (!body) return drop(Drop::forged);
        if (challenge.version < options.versions.oldest) {
            refuse(*handshake,
                   {DisconnectCode::other_version, "this client is too old for it; upgrade your client"},
                   out);
            return {};
        }
        if (body->status_only) return StatusQuery{std::move(body->room), handshake};
        if (const std::optional<DisconnectReason> objection = authenticator.judge(*handshake, *body, now)) {
            refuse(*handshake, *objection, out);
            return {};
        }
        const bool is_named = !handshake->token_name.empty();
        return PendingConnection{
            .from = from,
            .room = std::move(body->room),
            .hello = std::move(body->hello),
            .certified_name = is_named ? std::optional(handshake->token_name) : std::nullopt,
            .handshake = handshake,
            .account = is_named ? handshake->token_name : handshake->key_account,
            .is_guest = !is_named && !handshake->has_identity,
            .token = handshake->token,
            .unix_time_s = authenticator.ledger().unix_time()};
    }

    void reply(const Handshake& handshake, const Reply& content, Outbox& out) {
        const Cookie& cookie = handshake.header.cookie;
        out.push_back({handshake.from, write_reply(content, handshake.keys)});
        answered[{cookie.issued_s, cookie.tag}].reply = out.back().bytes;
    }

    void refuse(const Handshake& handshake, const DisconnectReason& why, Outbox& out) {
        ++stats.refusals[static_cast<std::size_t>(why.code)];
        reply(handshake, why, out);
    }

    ConnectionId unused_id() const {
        ConnectionId id = 0;
        while (id == 0 || live.contains(id)) id = std::bit_cast<ConnectionId>(random_bytes<sizeof(id)>());
        return id;
    }
};

Listener::Listener(ListenerOptions options) : state_(new State{std::move(options)}) {}
Listener::Listener(Listener&&) noexcept = default;
Listener& Listener::operator=(Listener&&) noexcept = default;
Listener::~Listener() = default;

Arrival Listener::receive(const Endpoint& from, ByteView datagram, Instant now, Outbox& out) {
    if (datagram.size() > max_datagram_bytes) return state_->drop(Drop::malformed);
    if (const auto header = read_packet_header(datagram)) {
        return state_->live.contains(header->connection) ? Arrival(header->connection)
                                                         : state_->drop(Drop::unknown_connection);
    }
    if (const auto connect_request = read_connect_request(datagram)) {
        state_->take_connect_request(from, *connect_request, now, out);
        return {};
    }
    if (const auto header = read_response_header(datagram)) {
        return state_->take_request(from, *header, datagram, now, out);
    }
    return state_->drop(Drop::malformed);
}

Connection Listener::accept(const PendingConnection& pending, Instant now, Outbox& out) {
    const Handshake& handshake = *pending.handshake;
    const ConnectionId id = state_->unused_id();
    std::optional<std::string>& token = state_->live[id];
    if (handshake.token) {
        token = handshake.token->token;
        // The token's earlier connection hears nothing more, and so times out.
        const auto earlier = state_->authenticator.ledger().claim(*handshake.token, id);
        if (earlier) state_->live.erase(*earlier);
    }
    ++state_->stats.accepted;

    const ExchangeKeys fresh = exchange_keys(random_key());
    state_->reply(handshake, Acceptance{id, fresh.public_key}, out);
    const SharedKeys keys =
        session_keys(handshake.keys, exchange_as_server(fresh, handshake.header.client_key).value());
    return {{Side::server, id, handshake.version, handshake.from, keys.to_client, keys.to_server},
            state_->options.limits,
            now};
}

void Listener::refuse(const PendingConnection& pending, const DisconnectReason& why, Outbox& out) {
    state_->refuse(*pending.handshake, why, out);
}

void Listener::answer(const StatusQuery& query, std::string status, Outbox& out) {
    state_->reply(*query.handshake, DisconnectReason{DisconnectCode::answered, std::move(status)}, out);
}

void Listener::release(ConnectionId id) {
    const auto entry = state_->live.extract(id);
    if (entry && entry.mapped()) state_->authenticator.ledger().release(*entry.mapped());
}

void Listener::set_unix_time(std::int64_t seconds) {
    state_->authenticator.ledger().set_unix_time(seconds);
}

void Listener::restore(const TokenUse& use, bool was_playing) {
    state_->authenticator.ledger().restore(use, was_playing);
}

Key Listener::public_key() const {
    return state_->own_keys.public_key;
}

const ListenerStats& Listener::stats() const {
    return state_->stats;
}

}  // namespace rubble
