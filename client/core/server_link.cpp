#include "client/core/server_link.h"

namespace rubble {
namespace {

/// From the last word heard. The server keeps a character for as long.
constexpr std::chrono::seconds redial_patience{35};
/// For a client that was itself asleep for longer.
constexpr std::chrono::seconds least_redial{5};

}  // namespace

ServerLink::ServerLink(DialOptions options, Hello hello, Instant now)
    : options_(std::move(options)), hello_(std::move(hello)) {
    hello_.ticket = random_key();
    dial(now);
}

void ServerLink::dial(Instant now) {
    options_.hello = encode_hello(hello_);
    dialer_.emplace(options_, now);
}

void ServerLink::receive(const Endpoint& from, ByteView datagram, Instant now) {
    if (connection_) return connection_->receive(from, datagram, now);
    if (!dialer_) return;
    connection_ = dialer_->receive(datagram, now);
    if (dialer_->server_key()) server_key_ = dialer_->server_key();
    if (!connection_) return;
    ++connections_;
    dialer_.reset();
}

void ServerLink::watch(LevelId held_level, Instant now) {
    if (ending_) return;
    if (dialer_) {
        ending_ = dialer_->ending();
        if (ending_ && ending_->reason == Reason::no_answer && connections_ > 0)
            ending_ = {Reason::timed_out};
        if (ending_) dialer_.reset();
        return;
    }
    const std::optional<Ending>& end = connection_->ending();
    if (!end || (end->reason != Reason::timed_out && end->reason != Reason::too_slow)) {
        ending_ = end;
        return;
    }
    options_.timeout = std::max<Duration>(connection_->last_heard() + redial_patience - now, least_redial);
    hello_.level_id = held_level;
    connection_.reset();
    dial(now);
}

void ServerLink::flush(Instant now, Outbox& out) {
    if (dialer_) dialer_->flush(now, out);
    if (connection_) connection_->flush(now, out);
}

void ServerLink::close(const Ending& ending) {
    if (ending_) return;
    ending_ = ending;
    dialer_.reset();
    if (connection_ && !connection_->ending()) connection_->close(ending);
}

}  // namespace rubble
