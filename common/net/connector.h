#pragma once

#include <memory>
#include <optional>
#include <string>

#include "common/net/connection.h"
#include "common/net/versions.h"

namespace rubble {

inline constexpr std::size_t max_room_name_bytes = 64;
inline constexpr std::size_t max_hello_bytes = 512;

struct ConnectOptions {
    Endpoint server;
    /// Empty for the default room, or the one that the token names.
    std::string room;
    /// The game's own greeting, which the server gets as PendingConnection::hello.
    Bytes hello;
    std::optional<std::string> password;
    /// As `rubble-token mint` printed it.
    std::optional<std::string> token;
    /// The server's public key. With another, the client sends it nothing.
    std::optional<Key> pinned_key;
    /// Asks for the status and does not join. It ends with DisconnectCode::answered and the status as text.
    bool status_only = false;
    /// The secret seed of the key that says who this is: the same one gives the same account, and may use its
    /// token again. Without one the client is a guest, known only while it runs.
    std::optional<Key> identity;
    /// The seed of the key that encrypts. A guest's token belongs to it. It is never stored.
    Key exchange_seed = random_key();
    Duration timeout = std::chrono::seconds(10);
    VersionRange versions;
    ConnectionLimits limits = client_side_limits;
};

/// The client's side of the handshake. It ends with a connection or a reason.
class Connector {
public:
    /// Throws InputError if the room's name, the greeting or the token is too long or malformed.
    Connector(ConnectOptions options, Instant now);
    Connector(Connector&&) noexcept;
    Connector& operator=(Connector&&) noexcept;
    ~Connector();

    /// Returns the connection when this datagram completes the handshake. The connector is then spent.
    std::optional<Connection> receive(ByteView datagram, Instant now);

    /// Sends or repeats the current step, and notices the timeout.
    void flush(Instant now, Outbox& out);

    const std::optional<DisconnectReason>& reason() const;
    /// The key that the server showed, once it has answered.
    std::optional<Key> server_key() const;
    const DropCounts& drops() const;

private:
    struct State;
    std::unique_ptr<State> state_;
};

}  // namespace rubble
