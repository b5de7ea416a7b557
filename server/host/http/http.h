#pragma once

#include <memory>

#include "server/host/shared_state.h"

namespace rubble {

/// Health, status, metrics, the status page and the admin API, on threads of its own.
class HttpService {
public:
    /// Throws InputError if it cannot listen.
    HttpService(const HostPort& address, SharedState& server);
    ~HttpService();

    /// With the port that the system chose, if it was 0.
    const HostPort& address() const;

private:
    struct State;
    std::unique_ptr<State> state_;
};

/// Asks a running server's /healthz, for a container's health check.
bool probe_health(const HostPort& address);

}  // namespace rubble
