#pragma once

#include <stdexcept>
#include <vector>

#include "common/core/time.h"
#include "common/net/datagram.h"

namespace rubble {

/// The server cannot be reached, or would not have us. Programs print it and exit with status 1.
class ConnectionError : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

/// Moves datagrams to one server and back: a UDP socket, or the caller's own network. No call blocks.
class Transport {
public:
    Transport() = default;
    Transport(const Transport&) = delete;
    Transport& operator=(const Transport&) = delete;
    virtual ~Transport() = default;

    /// The endpoint that stands for the server in datagrams, whichever address it answers from.
    virtual const Endpoint& server() const = 0;

    virtual void send(Outbox outbox, Instant now) = 0;
    virtual std::vector<Bytes> receive(Instant now) = 0;
    /// Whether all that was sent has left.
    virtual bool idle() const = 0;
};

}  // namespace rubble
