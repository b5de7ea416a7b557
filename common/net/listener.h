#pragma once

#include <memory>
#include <optional>
#include <string>
#include <variant>

#include "common/net/connection.h"
#include "common/net/token_ledger.h"
#include "common/net/versions.h"

namespace rubble {

struct ListenerOptions {
    /// The seed of the server's lasting key.
    Key secret_key = random_key();
    /// With a password and a token key both set, either lets a client in.
    std::optional<std::string> password;
    /// The public key of the backend that signs join tokens.
    std::optional<Key> token_key;
    VersionRange versions;
    ConnectionLimits limits = server_side_limits;
};

/// What the listener needs to answer a request.
struct Handshake;

/// A client that has proven its address and shown whatever credentials the server asks for.
struct PendingConnection {
    Endpoint from;
    /// Empty for the default room. It need not be printable.
    std::string room;
    /// The game's own greeting, unread.
    Bytes hello;
    /// The name that its token binds it to. It overrides any name in `hello`.
    std::optional<std::string> certified_name;
    std::shared_ptr<const Handshake> handshake;
    /// Who it is: its token's name, or else the key_account() of a key that it has proven.
    std::string account;
    /// It has shown neither an identity nor a token with a name, so `account` may not outlast this
    /// connection.
    bool is_guest = false;
    std::optional<TokenUse> token;
    /// When it came, by the listener's calendar.
    std::int64_t unix_time_s = 0;
    /// Set by the host. Its room then takes it only as a member who is coming back.
    bool during_drain = false;
};

/// A client that has proven its address and only asks how the server is.
struct StatusQuery {
    std::string room;
    std::shared_ptr<const Handshake> handshake;
};

/// Nothing to do; a datagram for that connection's receive(); or a request to answer at once.
using Arrival = std::variant<std::monostate, ConnectionId, PendingConnection, StatusQuery>;

struct ListenerStats {
    std::uint64_t accepted = 0;
    std::array<std::uint64_t, static_cast<std::size_t>(last_disconnect_code) + 1> refusals{};
    DropCounts drops;
};

/// The server's side of the handshake. It sees every datagram first, keeps nothing for an unproven address,
/// and never sends one more bytes than it came with.
class Listener {
public:
    explicit Listener(ListenerOptions options = {});
    Listener(Listener&&) noexcept;
    Listener& operator=(Listener&&) noexcept;
    ~Listener();

    Arrival receive(const Endpoint& from, ByteView datagram, Instant now, Outbox& out);

    /// A room that cannot take the connection after all closes it with its reason, and the client sees no
    /// difference from a refusal.
    Connection accept(const PendingConnection& pending, Instant now, Outbox& out);
    void refuse(const PendingConnection& pending, const DisconnectReason& why, Outbox& out);
    /// `status` holds at most max_ending_text_bytes.
    void answer(const StatusQuery& query, std::string status, Outbox& out);

    /// Forgets a connection that has finished.
    void release(ConnectionId id);

    /// Tokens expire by the calendar, which the listener cannot read.
    void set_unix_time(std::int64_t seconds);
    /// As TokenLedger::restore(). Set the time first.
    void restore(const TokenUse& use, bool was_playing);

    Key public_key() const;
    const ListenerStats& stats() const;

private:
    struct State;
    std::unique_ptr<State> state_;
};

}  // namespace rubble
