#pragma once

#include <optional>

#include "common/net/connector.h"
#include "common/protocol/client_messages.h"

namespace rubble {

/// A connection to one server, which is made again if it is cut off.
class ServerLink {
public:
    /// Throws InputError.
    ServerLink(ConnectOptions options, Hello hello, Instant now);

    void receive(const Endpoint& from, ByteView datagram, Instant now);
    /// Notices an end or a refusal, and connects again if that may help. Call it once what came has been
    /// read.
    void watch(LevelId held_level, Instant now);
    void flush(Instant now, Outbox& out);
    void close(const DisconnectReason& reason);

    /// Null while it is connecting.
    Connection* connection() { return connection_ ? &*connection_ : nullptr; }
    const Connection* connection() const { return connection_ ? &*connection_ : nullptr; }
    /// How many connections it has had.
    std::uint64_t connections() const { return connections_; }
    const std::optional<DisconnectReason>& reason() const { return reason_; }
    bool finished() const { return reason_ && (!connection_ || connection_->finished()); }
    std::optional<Key> server_key() const { return server_key_; }

private:
    void connect(Instant now);

    ConnectOptions options_;
    Hello hello_;
    std::optional<Connector> connector_;
    std::optional<Connection> connection_;
    std::uint64_t connections_ = 0;
    std::optional<Key> server_key_;
    std::optional<DisconnectReason> reason_;
};

}  // namespace rubble
