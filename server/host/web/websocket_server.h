#pragma once

#include <memory>

#include "server/host/udp/datagram_io.h"
#include "server/host/web/http_message.h"

namespace rubble {

struct WebSocketLimits {
    /// Lowered to a quarter of the process's descriptors.
    std::size_t connections = 4096;
    std::size_t connections_a_subnet = 128;
    /// A socket is closed once nothing given to send() has gone out on it for this long. So one that never
    /// joins, has left or has stopped reading does not stay.
    Duration idle_time = std::chrono::seconds(15);
    /// A socket that is slow to take its datagrams loses those past this number or this age, oldest first.
    std::size_t waiting_datagrams = 256;
    Duration waiting_time = std::chrono::milliseconds(250);
    /// A peer that sends more messages is closed, and one that sends more bytes is made to wait.
    double messages_a_second = 1000;
    std::size_t bytes_a_second = 128 << 10;
    /// For a peer to answer a Close frame.
    Duration closing_time = std::chrono::seconds(1);
};

/// Whether a peer is at the end of a WebSocket. Its `scope` then names that socket, and no interface.
bool is_websocket(const Endpoint& peer);

/// Carries datagrams over WebSockets, one in each binary message, on one thread of its own. Like a network,
/// it loses what it cannot deliver soon. Any thread may use it.
class WebSocketServer {
public:
    explicit WebSocketServer(DatagramHandler handler, WebSocketLimits limits = {});
    /// Closes every connection, which takes up to `closing_time`.
    ~WebSocketServer();

    /// What an HttpServer should answer to a request to open one. `peer` is who is at its far end.
    HttpResponse upgrade(const HttpRequest& request, const Endpoint& peer);

    /// It never waits. Returns how many it could not take.
    std::size_t send(Outbox datagrams);

private:
    struct State;
    std::unique_ptr<State> state_;
};

}  // namespace rubble
