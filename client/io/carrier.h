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

/// What takes datagrams to one server and back. No call waits.
class Carrier {
public:
    Carrier() = default;
    Carrier(const Carrier&) = delete;
    Carrier& operator=(const Carrier&) = delete;
    virtual ~Carrier() = default;

    /// What to call the server in datagrams, whichever address it answers from.
    virtual const Endpoint& server() const = 0;

    virtual void send(Outbox outbox, Instant now) = 0;
    virtual std::vector<Bytes> receive(Instant now) = 0;
    /// Whether all that was sent has left.
    virtual bool idle() const = 0;
};

}  // namespace rubble
