#include <list>
#include <mutex>
#include <thread>

#include "server/host/web/http_server.h"
#include "server/host/web/websocket_server.h"
#include "tests/server/host/raw_peer.h"

namespace rubble {

using testing::StartsWith;

namespace {

/// Answers each datagram with itself.
struct EchoSockets {
    explicit EchoSockets(const WebSocketLimits& wanted = {}) : limits(wanted) {}

    /// Where a room would send to reach that peer.
    Endpoint endpoint_of(const WebSocketPeer& peer) {
        peer.send_message("hello");
        EXPECT_EQ(peer.next_message(), "hello");
        const std::lock_guard lock(mutex);
        return last_sender;
    }

    WebSocketLimits limits;
    std::mutex mutex;
    Endpoint last_sender;
    WebSocketServer sockets{[this](const Endpoint& from, ByteView datagram, Instant, Outbox& answers) {
                                const std::lock_guard lock(mutex);
                                last_sender = from;
                                answers.push_back({from, Bytes(datagram.begin(), datagram.end())});
                            },
                            limits};
    HttpServer http{
        {"127.0.0.1", 0}, [this](const HttpRequest& request, const HttpServer::Respond& respond) {
            respond(sockets.upgrade(
                request, {*parse_address(request.header("from").empty() ? "::1" : request.header("from"))}));
        }};
};

constexpr Duration no_limit = std::chrono::hours(1);

/// How many of 5,000 full datagrams reach a peer that reads none of them until `pause` after they were sent.
int arrivals_after_stall(const WebSocketLimits& limits, Duration pause) {
    EchoSockets server(limits);
    const WebSocketPeer stalled(server.http.address());
    const WebSocketPeer other(server.http.address());
    const Endpoint endpoint = server.endpoint_of(stalled);
    server.sockets.send(Outbox(5000, {endpoint, Bytes(max_datagram_bytes)}));
    std::this_thread::sleep_for(pause);
    server.endpoint_of(other);
    for (int count = 0;; ++count) {
        // The marker of the end may grow too old as well, so it is repeated.
        pollfd readable{stalled.descriptor(), POLLIN, 0};
        do {
            server.sockets.send({{endpoint, {1}}});
        } while (poll(&readable, 1, 50) == 0);
        if (stalled.next_message().value().size() == 1) return count;
    }
}

}  // namespace

TEST(WebSocket, CarriesADatagramInEachBinaryMessageAndClosesOnAnythingElse) {
    EchoSockets server({.idle_time = no_limit, .waiting_time = no_limit});
    const WebSocketPeer first(server.http.address());
    const WebSocketPeer second(server.http.address());
    EXPECT_THAT(first.response, StartsWith("HTTP/1.1 101"));
    const Endpoint endpoint = server.endpoint_of(first);
    EXPECT_TRUE(is_websocket(endpoint));
    EXPECT_NE(server.endpoint_of(second), endpoint);
    const std::string full(max_datagram_bytes, 'a');
    first.send_message(full);
    EXPECT_EQ(first.next_message(), full);

    first.send_message(full + "a");
    second.send_message("words", WebSocketPeer::text);
    EXPECT_EQ(first.close_status(), 1009);
    EXPECT_EQ(second.close_status(), 1003);
    EXPECT_EQ(call_http(server.http.address(), {"GET", "/play"}, test_patience).status, 426);
}

TEST(WebSocket, AStalledPeerLosesOldDatagramsAndHoldsUpNoOther) {
    EXPECT_EQ(arrivals_after_stall({.waiting_datagrams = 10'000, .waiting_time = no_limit}, {}), 5000);
    EXPECT_LE(arrivals_after_stall({.waiting_time = no_limit}, {}), 257);
    EXPECT_LT(arrivals_after_stall({.waiting_datagrams = 10'000}, std::chrono::milliseconds(300)), 500);
}

TEST(WebSocket, OnlyAPeerThatARoomSendsToMayStay) {
    EchoSockets server({.idle_time = std::chrono::seconds(3), .waiting_time = no_limit});
    const WebSocketPeer player(server.http.address());
    const Endpoint endpoint = server.endpoint_of(player);
    const WebSocketPeer silent(server.http.address());
    const WebSocketPeer talkative(server.http.address());
    EXPECT_TRUE(eventually([&] {
        server.sockets.send({{endpoint, {1}}});
        talkative.send_message("answer me");
        return silent.was_dropped() && talkative.was_dropped();
    }));
    EXPECT_FALSE(player.was_dropped());
    EXPECT_EQ(silent.close_status(), 1000);
}

TEST(WebSocket, APeerThatFloodsIsToldSoAndDropped) {
    const EchoSockets server(
        {.idle_time = no_limit, .messages_a_second = 5, .closing_time = std::chrono::milliseconds(500)});
    for (const std::uint8_t kind : {WebSocketPeer::binary, WebSocketPeer::ping}) {
        const WebSocketPeer peer(server.http.address());
        for (int count = 0; count < 500; ++count) peer.send_message("", kind);
        EXPECT_EQ(peer.close_status(), 1008);
        EXPECT_TRUE(eventually([&] { return peer.was_dropped(); }));
    }
}

TEST(WebSocket, AServerThatStopsSendsWhatWaitsAndThenACloseFrameThoughNobodyAnswers) {
    std::optional<EchoSockets> server(std::in_place, WebSocketLimits{.waiting_time = no_limit});
    const WebSocketPeer peer(server->http.address());
    server->sockets.send(Outbox(3, {server->endpoint_of(peer), {'x'}}));
    server.reset();
    for (int count = 0; count < 3; ++count) EXPECT_EQ(peer.next_message(), "x");
    EXPECT_EQ(peer.close_status(), 1001);
}

TEST(WebSocket, APeersCloseFrameIsAnswered) {
    const EchoSockets server;
    const WebSocketPeer peer(server.http.address());
    peer.send_message("\x03\xE8", WebSocketPeer::closing);
    EXPECT_EQ(peer.close_status(), 1000);
}

TEST(WebSocket, NoSubnetTakesEveryPlace) {
    const EchoSockets server({.connections = 3, .connections_a_subnet = 2, .idle_time = no_limit});
    std::list<WebSocketPeer> peers;
    const auto status_for = [&](const std::string& address) {
        return peers.emplace_back(server.http.address(), "From: " + address + "\r\n").response.substr(9, 3);
    };
    EXPECT_THAT((Words{status_for("2001:db8::1"), status_for("2001:db8::2"), status_for("2001:db8::3"),
                       status_for("192.0.2.1"), status_for("192.0.2.2")}),
                testing::ElementsAre("101", "101", "503", "101", "503"));
    peers.pop_front();
    EXPECT_TRUE(eventually([&] { return status_for("2001:db8::3") == "101"; }));
}

}  // namespace rubble
