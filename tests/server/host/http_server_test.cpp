#include "server/host/web/http_server.h"

#include <list>

#include <sys/resource.h>

#include "tests/server/host/raw_peer.h"

namespace rubble {

using testing::EndsWith;
using testing::HasSubstr;
using testing::StartsWith;

namespace {

const HostPort any_loopback_port{"127.0.0.1", 0};

void echo_request(const HttpRequest& request, const HttpServer::Respond& respond) {
    if (request.path == "/throw") throw std::runtime_error("no luck");
    if (request.path != "/never") respond({200, request.method + " " + request.path + " " + request.body});
}

}  // namespace

TEST(HttpServer, TakesRequestsAsClientsSendThem) {
    const HttpServer server(any_loopback_port, echo_request);
    const auto answer = [&](const std::string& text) { return RawPeer(server.address(), text).hear_all(); };
    EXPECT_THAT(answer("GET /a%3A%3ab+c?d[]=% HTTP/1.0\r\n\r\n"), EndsWith("\r\n\r\nGET /a::b+c "));
    EXPECT_THAT(answer("POST /a HTTP/1.1\r\n\r\n"), EndsWith("POST /a "));
    EXPECT_THAT(answer("POST /a HTTP/1.1\r\nTransfer-Encoding: chunked\r\n\r\n1\r\nb\r\n1\r\nc\r\n0\r\n\r\n"),
                EndsWith("POST /a bc"));
    EXPECT_THAT(answer("HEAD /a HTTP/1.1\r\n\r\n"),
                testing::AllOf(HasSubstr("Content-Length: 7\r\n"), EndsWith("\r\n\r\n")));

    const RawPeer cautious(server.address(),
                           "PUT /a HTTP/1.1\r\nExpect: 100-continue\r\nContent-Length: 1\r\n\r\n");
    EXPECT_THAT(cautious.hear(), StartsWith("HTTP/1.1 100"));
    cautious.say("b");
    EXPECT_THAT(cautious.hear_all(), EndsWith("PUT /a b"));
}

TEST(HttpServer, RefusesWhatIsMalformedOrTooLarge) {
    const HttpServer server(any_loopback_port, echo_request);
    const std::string large(20'000, 'a');
    for (const auto& [request, status] : std::vector<std::pair<std::string, std::string>>{
             {"\x16\x03\x01 hello\r\n\r\n", "400"},
             {"GET healthz HTTP/1.1\r\n\r\n", "400"},
             {"POST / HTTP/1.1\r\nContent-Length: -1\r\n\r\n", "400"},
             {"POST / HTTP/1.1\r\nContent-Length: 8193\r\n\r\n", "413"},
             {"POST / HTTP/1.1\r\nTransfer-Encoding: chunked\r\n\r\n4e20\r\n" + large, "413"},
             {"GET / HTTP/1.1\r\nCookie: " + large + "\r\n\r\n", "431"},
             {"GET /throw HTTP/1.1\r\n\r\n", "503"}}) {
        EXPECT_THAT(RawPeer(server.address(), request).hear_all(), StartsWith("HTTP/1.1 " + status))
            << request.substr(0, 60);
    }
}

TEST(HttpServer, DropsAPeerThatDripsPastItsTime) {
    const HttpServer server(any_loopback_port, echo_request,
                            {.peer_timeout = std::chrono::milliseconds(200)});
    const RawPeer peer(server.address(), "GET / HTTP/1.1\r\nName: ");
    EXPECT_TRUE(eventually([&] {
        peer.say("a");
        return peer.was_dropped();
    }));
    EXPECT_EQ(peer.hear_all(), "");
}

TEST(HttpServer, MakesRoomByDroppingTheOldestPeerThatKeepsItWaiting) {
    const HttpServer server(any_loopback_port, echo_request,
                            {.connections = 2, .peer_timeout = std::chrono::hours(1)});
    const RawPeer oldest(server.address());
    const RawPeer newer(server.address());
    EXPECT_EQ(call_http(server.address(), {"GET", "/"}, test_patience).status, 200);
    EXPECT_TRUE(eventually([&] { return oldest.was_dropped(); }));
    EXPECT_FALSE(newer.was_dropped());
}

TEST(HttpServer, NeitherSideWaitsForEverForAHandler) {
    const HttpServer impatient(any_loopback_port, echo_request,
                               {.handler_timeout = std::chrono::milliseconds(50)});
    EXPECT_EQ(call_http(impatient.address(), {"GET", "/never"}, test_patience).status, 503);
    const HttpServer patient(any_loopback_port, echo_request);
    const HttpResponse none = call_http(patient.address(), {"GET", "/never"}, std::chrono::milliseconds(50));
    EXPECT_EQ(none.status, 0);
    EXPECT_THAT(none.body, HasSubstr("timed out"));
}

TEST(HttpServer, AThousandSlowPeersDelayNeitherHealthNorTheExit) {
    rlimit descriptors{};
    getrlimit(RLIMIT_NOFILE, &descriptors);
    if (descriptors.rlim_max < 4096) GTEST_SKIP() << "too few descriptors are allowed";
    descriptors.rlim_cur = descriptors.rlim_max;
    setrlimit(RLIMIT_NOFILE, &descriptors);

    RunningServer server;
    const Words beginnings{
        "", "GET /healthz HTTP/1.1\r\nName: ", "POST /admin/rooms HTTP/1.1\r\nContent-Length: 99\r\n\r\n"};
    std::list<RawPeer> peers;
    for (std::size_t count = 0; count < 1000; ++count)
        peers.emplace_back(server.http(), beginnings[count % 3]);
    EXPECT_EQ(server.call("GET", "/healthz").status, 200);
    EXPECT_FALSE(peers.back().was_dropped()) << "health has waited for the peers' time to run out";
    server.process.signal(SIGTERM);
    EXPECT_EQ(server.process.wait(), 0);
}

}  // namespace rubble
