#pragma once

#include <optional>

#include "common/net/dialer.h"
#include "common/protocol/client_messages.h"

namespace rubble {

/// A connection to one server, which is dialled again if it is cut off.
class ServerLink {
public:
    /// Throws InputError.
    ServerLink(DialOptions options, Hello hello, Instant now);

    void receive(const Endpoint& from, ByteView datagram, Instant now);
    /// Notices an end or a refusal, and dials again if that may help. Call it once what came has been read.
    void watch(LevelId held_level, Instant now);
    void flush(Instant now, Outbox& out);
    void close(const Ending& ending);

    /// Null while it is dialling.
    Connection* connection() { return connection_ ? &*connection_ : nullptr; }
    const Connection* connection() const { return connection_ ? &*connection_ : nullptr; }
    /// How many connections it has had.
    std::uint64_t connections() const { return connections_; }
    const std::optional<Ending>& ending() const { return ending_; }
    bool finished() const { return ending_ && (!connection_ || connection_->finished()); }
    std::optional<Key> server_key() const { return server_key_; }

private:
    void dial(Instant now);

    DialOptions options_;
    Hello hello_;
    std::optional<Dialer> dialer_;
    std::optional<Connection> connection_;
    std::uint64_t connections_ = 0;
    std::optional<Key> server_key_;
    std::optional<Ending> ending_;
};

}  // namespace rubble
