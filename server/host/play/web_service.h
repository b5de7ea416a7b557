#pragma once

#include <optional>
#include <utility>

#include "server/host/play/lobby.h"
#include "server/host/play/web_files.h"
#include "server/host/shared_state.h"
#include "server/host/web/http_server.h"
#include "server/host/web/websocket_server.h"

namespace rubble {

/// What --web opens to anyone: the page that plays, the list of rooms, and the WebSocket at /play. Pages of
/// any origin may use them. Nothing of --http is on it.
class WebService {
public:
    /// Throws InputError if it cannot listen, or read the page.
    WebService(const HostPort& address, SharedState& server, DatagramHandler handler);

    /// With the port that the system chose, if it was 0.
    const HostPort& address() const { return http_.address(); }

    /// As WebSocketServer::send().
    std::size_t send(Outbox datagrams) { return sockets_.send(std::move(datagrams)); }

private:
    HttpResponse answer(const HttpRequest& request);
    Endpoint sender(const HttpRequest& request, Instant now);

    const SharedState& server_;
    Lobby lobby_;
    std::optional<WebFiles> page_;
    ThrottledLog untrusted_proxies_{LogLevel::warning, 1.0 / 3600, 1};
    WebSocketServer sockets_;
    HttpServer http_;
};

}  // namespace rubble
