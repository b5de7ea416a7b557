#include "client/core/server_link.h"

namespace rubble {
namespace {

/// Counted from the last datagram heard. The server keeps a character for as long.
constexpr std::chrono::seconds reconnect_patience{35};
/// A client that was suspended for longer than that still tries for this long.
constexpr std::chrono::seconds least_reconnect{5};

}  // namespace

ServerLink::ServerLink(ConnectOptions options, Hello hello, Instant now)
    : options_(std::move(options)), hello_(std::move(hello)) {
    // By this a guest, who has no identity, is known again after a break.
    hello_.ticket = random_key();
    connect(now);
}

void ServerLink::connect(Instant now) {
    options_.hello = encode_hello(hello_);
    connector_.emplace(options_, now);
}

void ServerLink::receive(const Endpoint& from, ByteView datagram, Instant now) {
    if (connection_) return connection_->receive(from, datagram, now);
    if (!connector_) return;
    connection_ = connector_->receive(datagram, now);
    if (connector_->server_key()) server_key_ = connector_->server_key();
    if (!connection_) return;
    ++connections_;
    connector_.reset();
}

void ServerLink::watch(LevelId held_level, Instant now) {
    if (reason_) return;
    if (connector_) {
        reason_ = connector_->reason();
        if (reason_ && reason_->code == DisconnectCode::no_answer && connections_ > 0)
            reason_ = {DisconnectCode::timed_out};
        if (reason_) connector_.reset();
        return;
    }
    const std::optional<DisconnectReason>& end = connection_->reason();
    if (!end || (end->code != DisconnectCode::timed_out && end->code != DisconnectCode::too_slow)) {
        reason_ = end;
        return;
    }
    options_.timeout =
        std::max<Duration>(connection_->last_heard() + reconnect_patience - now, least_reconnect);
    hello_.level_id = held_level;
    connection_.reset();
    connect(now);
}

void ServerLink::flush(Instant now, Outbox& out) {
    if (connector_) connector_->flush(now, out);
    if (connection_) connection_->flush(now, out);
}

void ServerLink::close(const DisconnectReason& reason) {
    if (reason_) return;
    reason_ = reason;
    connector_.reset();
    if (connection_ && !connection_->reason()) connection_->close(reason);
}

}  // namespace rubble
