#pragma once

#include <functional>
#include <memory>

#include "common/core/time.h"
#include "common/net/datagram.h"
#include "server/host/web/http_message.h"

namespace rubble {

struct HttpLimits {
    /// Lowered to a quarter of the process's descriptors. At the limit, a new connection closes the oldest
    /// that is waiting for its peer.
    std::size_t connections = 2048;
    std::size_t header_bytes = 8 << 10;
    std::size_t body_bytes = 8 << 10;
    /// For a peer to send its whole request.
    Duration peer_timeout = std::chrono::seconds(10);
    /// For it to take the whole response.
    Duration download_timeout = std::chrono::seconds(10);
    /// For the handler to respond. After that the peer gets 503.
    Duration handler_timeout = std::chrono::seconds(60);
};

/// Serves one request a connection, and every connection on one thread of its own. No peer can hold it up.
class HttpServer {
public:
    /// Any thread may call it, for as long as the server exists.
    using Respond = std::function<void(HttpResponse)>;
    /// It runs on the server's thread, so it must not wait. It sees HEAD as GET. If it throws, the peer gets
    /// 503.
    using Handler = std::function<void(const HttpRequest&, const Respond&)>;

    /// With no host, on every address. Throws InputError if it cannot listen.
    HttpServer(const HostPort& address, Handler handler, HttpLimits limits = {});
    /// Drops every connection.
    ~HttpServer();

    /// With the port that the system chose, if it was 0.
    const HostPort& address() const;

private:
    struct State;
    std::unique_ptr<State> state_;
};

/// No one kind of peer may hold more than a quarter of the process's descriptors.
std::size_t within_descriptor_share(std::size_t connections);

}  // namespace rubble
