#include <thread>

#include "common/core/error.h"
#include "common/core/files.h"
#include "common/core/png.h"
#include "server/host/play/proxies.h"
#include "tests/server/host/raw_peer.h"

namespace rubble {

using testing::AllOf;
using testing::EndsWith;
using testing::HasSubstr;
using testing::Not;
using testing::StartsWith;

namespace {

HostPort web_address(RunningServer& server) {
    return on_loopback(server.process.wait_for(R"(web on \S+:(\d+))"));
}

std::string text_in(const std::string& path) {
    return std::string(text_of(read_file(path, 1 << 20)));
}

/// A UDP port whose datagrams go through a WebSocket, so that the stock client can stand in for a browser.
class WebSocketRelay {
public:
    WebSocketRelay(const HostPort& server, const std::string& headers) : peer_(server, headers) {
        socklen_t size = sizeof(address_);
        auto* address = reinterpret_cast<sockaddr*>(&address_);
        if (bind(socket_, address, size) != 0 || getsockname(socket_, address, &size) != 0)
            throw std::system_error(errno, std::generic_category(), "bind");
        thread_ = std::jthread([this](const std::stop_token& stop) { relay(stop); });
    }
    ~WebSocketRelay() {
        thread_ = {};
        close(socket_);
    }

    Words client(const Words& flags) const {
        return program("client", {"127.0.0.1:" + std::to_string(ntohs(address_.sin_port)), "--headless"},
                       flags);
    }

private:
    void relay(const std::stop_token& stop) const {
        sockaddr client{};
        socklen_t size = sizeof(client);
        std::array<char, max_datagram_bytes> buffer{};
        while (!stop.stop_requested()) {
            std::array<pollfd, 2> events{{{socket_, POLLIN, 0}, {peer_.descriptor(), POLLIN, 0}}};
            poll(events.data(), events.size(), 20);
            if (events[0].revents != 0) {
                const ssize_t bytes = recvfrom(socket_, buffer.data(), buffer.size(), 0, &client, &size);
                if (bytes > 0) peer_.send_message(std::string(buffer.data(), bytes));
            }
            if (events[1].revents == 0) continue;
            const std::optional<std::string> message = peer_.next_message();
            if (!message) return;
            sendto(socket_, message->data(), message->size(), 0, &client, size);
        }
    }

    WebSocketPeer peer_;
    int socket_ = socket(AF_INET, SOCK_DGRAM | SOCK_CLOEXEC, 0);
    sockaddr_in address_{AF_INET, 0, {htonl(INADDR_LOOPBACK)}};
    std::jthread thread_;
};

}  // namespace

TEST(Web, ServesThePageAndNothingElse) {
    const TemporaryFolder folder;
    for (const char* name : {"index.html", "game.wasm", "server.key", ".hidden.json"})
        folder.write(name, name);
    ASSERT_EQ(run_program({"gzip", "--keep", folder / "game.wasm"}).status, 0);
    RunningServer server({"--web", "127.0.0.1:0", "--web-dir", folder.path().string() + "/"});
    const HostPort web = web_address(server);
    const auto get = [&](const std::string& path, const std::string& header = "Accept: */*") {
        return RawPeer(web, "GET " + path + " HTTP/1.1\r\n" + header + "\r\n\r\n").hear_all();
    };
    const std::string page = get("/?name=ann");
    EXPECT_THAT(page, AllOf(HasSubstr("text/html"), HasSubstr("default-src 'none'"), EndsWith("index.html")));
    EXPECT_THAT(get("/", "If-None-Match: " +
                             page.substr(page.find("ETag: ") + 6, page.rfind('"') - page.find("ETag: ") - 5)),
                AllOf(StartsWith("HTTP/1.1 304"), EndsWith("\r\n\r\n")));
    EXPECT_THAT(get("/game.wasm", "Accept-Encoding: br, gzip"),
                AllOf(HasSubstr("application/wasm"), HasSubstr("Content-Encoding: gzip"),
                      EndsWith(text_in(folder / "game.wasm.gz"))));
    EXPECT_THAT(get("/game.wasm", "Accept-Encoding: gzip;q=0"),
                AllOf(Not(HasSubstr("gzip")), EndsWith("game.wasm")));
    for (const char* path : {"/server.key", "/.hidden.json", "/%2e%2e/index.html", "/status", "/metrics",
                             "/healthz", "/admin/rooms", "/rooms/main.png"})
        EXPECT_THAT(get(path, "Authorization: Bearer open-sesame"), StartsWith("HTTP/1.1 404")) << path;
}

TEST(Web, ServesAnEditedFileOverItsOldCopyAndPartsOfAnyMedia) {
    const TemporaryFolder folder;
    for (const char* name : {"index.html", "a.gif", "a.ttf", "a.opus"}) folder.write(name, "0123456789");
    ASSERT_EQ(run_program({"gzip", "--keep", folder / "index.html", folder / "a.opus"}).status, 0);
    folder.write("index.html", "9876543210");
    RunningServer server({"--web", "127.0.0.1:0", "--web-dir", folder.path().string()});
    const HostPort web = web_address(server);
    const auto get = [&](const std::string& path, const std::string& headers = "") {
        return RawPeer(web, "GET " + path + " HTTP/1.1\r\nAccept-Encoding: gzip\r\n" + headers + "\r\n")
            .hear_all();
    };
    const auto part = [&](const std::string& range) { return get("/a.opus", "Range: " + range + "\r\n"); };

    EXPECT_THAT(get("/"), AllOf(EndsWith("9876543210"), HasSubstr("Access-Control-Allow-Origin: *")));
    EXPECT_THAT(get("/a.gif"), HasSubstr("image/gif"));
    EXPECT_THAT(get("/a.ttf"), HasSubstr("font/ttf"));
    EXPECT_THAT(part("bytes=2-4"),
                AllOf(StartsWith("HTTP/1.1 206"), HasSubstr("bytes 2-4/10"), EndsWith("\n234")));
    EXPECT_THAT(part("bytes=7-"), EndsWith("\n789"));
    EXPECT_THAT(part("bytes=-2"), EndsWith("\n89"));
    EXPECT_THAT(part("bytes=8-99999999999999999999999"), EndsWith("\n89"));
    for (const char* range : {"bytes=10-", "bytes=-0", "bytes=99999999999999999999999-"})
        EXPECT_THAT(part(range), AllOf(StartsWith("HTTP/1.1 416"), HasSubstr("bytes */10"))) << range;
    for (const char* range :
         {"bytes=-", "bytes=4-2", "bytes=0-1,4-5", "pages=1-2", "bytes=1-2\r\nIf-Range: \"old\""})
        EXPECT_THAT(part(range), AllOf(StartsWith("HTTP/1.1 200"), EndsWith("0123456789"))) << range;
}

TEST(Web, AnExportHasThePageTheGameAndItsServerAndReplacesNoOtherPage) {
    const TemporaryFolder page;
    std::filesystem::create_directory(page / "page");
    for (const char* name : {"index.html", "page/main.js", "server.key"}) page.write(name, name);
    ASSERT_EQ(run_program({"gzip", "--keep", page / "index.html"}).status, 0);
    const TemporaryFolder folder;
    write_file(folder / "icon.png", encode_png(Image(4, 4, white)));
    const std::string game =
        write_game(folder, "game", "", "[game]\ntitle = '<Dig>'\nhelp = 'Down.'\nicon = 'icon.png'\n");
    const auto export_to = [&](const std::string& target, const std::string& url) {
        return run_program(
            program("server", {game, "--web-dir", page.path(), "--export-web", target, "--public-url", url}));
    };

    ASSERT_EQ(export_to(folder / "site", "wss://old.example/play").status, 0);
    ASSERT_EQ(export_to(folder / "site", "https://example.org/dig/").status, 0);
    nlohmann::json config{{"server", "wss://example.org/dig/play"},
                          {"title", "<Dig>"},
                          {"help", "Down."},
                          {"icon", "rubble-icon.png"}};
    EXPECT_EQ(nlohmann::json::parse(text_in(folder / "site/rubble.json")), config);
    EXPECT_EQ(text_in(folder / "site/page/main.js"), "page/main.js");
    EXPECT_FALSE(std::filesystem::exists(folder / "site/index.html.gz") ||
                 std::filesystem::exists(folder / "site/server.key"));
    EXPECT_THAT(export_to(page.path(), "wss://example.org/play").log, HasSubstr("another page"));
    for (const char* url : {"", "example.org", "ftp://example.org/", "wss://ann:secret@example.org/play"})
        EXPECT_EQ(export_to(folder / "site", url).status, 2) << url;

    RunningServer server({"--web", "127.0.0.1:0", "--room", "main=" + game});
    const auto get = [&](const std::string& path) {
        return call_http(web_address(server), {"GET", path}, test_patience).body;
    };
    config["server"] = "play";
    EXPECT_EQ(nlohmann::json::parse(get("/rubble.json")), config);
    EXPECT_EQ(decode_png(bytes_of(get("/rubble-icon.png"))).width, 4);
    EXPECT_EQ(get("/rubble-icon.png"), text_in(folder / "site/rubble-icon.png"));
}

TEST(Web, WithoutThePageItSaysWhatToRun) {
    const TemporaryFolder folder;
    std::filesystem::create_directory(folder / "bin");
    std::filesystem::copy(RUBBLE_BIN_DIR "/rubble-server", folder / "bin");
    const Words alone{folder / "bin/rubble-server",
                      folder.write("flat.toml", flat_scenario()),
                      "--listen",
                      "127.0.0.1:0",
                      "--web",
                      "127.0.0.1:0"};
    const auto front_page = [&] {
        Process server(alone);
        return call_http(on_loopback(server.wait_for(R"(web on \S+:(\d+))")), {"GET", "/"}, test_patience)
            .body;
    };
    EXPECT_THAT(front_page(), HasSubstr("./run web"));
    std::filesystem::create_directories(folder / "share/rubble/web");
    folder.write("share/rubble/web/index.html", "installed");
    EXPECT_EQ(front_page(), "installed");
}

TEST(Web, APlayerOnAWebSocketSharesTheMatchWithOneOnUdp) {
    const TemporaryFolder folder;
    const std::string password = folder.write("password", "hunter2");
    RunningServer server({"--web", "127.0.0.1:0", "--password-file", password, "--json"});
    const WebSocketRelay stranger(web_address(server), "");
    EXPECT_THAT(run_program(stranger.client({})).log, HasSubstr("needs a password"));

    const Words flags{"--bot", "--json", "--password-file", password};
    const WebSocketRelay relay(web_address(server), "X-Forwarded-For: 192.0.2.7\r\n");
    Process in_browser(relay.client(flags));
    in_browser.wait_for("joined");
    const auto native = server.join(flags);
    EXPECT_THAT(server.call("GET", "/admin/rooms").body, Not(HasSubstr("192.0.2.7")))
        << "no proxy is trusted";
    ASSERT_EQ(server.stop(), 0);
    for (Process* player : {&in_browser, native.get()}) {
        ASSERT_EQ(player->wait(), 0);
        const nlohmann::json state = nlohmann::json::parse(player->output());
        EXPECT_EQ(state["hash"], nlohmann::json::parse(server.process.output())["hash"]);
        EXPECT_EQ(state["characters"].size(), 2U);
    }
}

TEST(Web, BehindATrustedProxyABanMeetsThePlayerAndNotTheProxy) {
    RunningServer server({"--web", "127.0.0.1:0", "--trusted-proxy", "127.0.0.1"});
    const auto visit_from = [&](const std::string& chain) {
        const WebSocketRelay relay(web_address(server), "X-Forwarded-For: " + chain + "\r\n");
        return run_program(relay.client({"--seconds", "0.05"})).log;
    };
    ASSERT_EQ(server.call("POST", "/admin/bans", R"({"address": "192.0.2.7"})").status, 201);
    EXPECT_THAT(visit_from("192.0.2.8, 192.0.2.7"), HasSubstr("banned"));
    EXPECT_THAT(visit_from("192.0.2.7, 192.0.2.8"), HasSubstr("joined"));
}

TEST(Proxies, TheChainIsBelievedOnlyAsFarAsTrustedProxiesWroteIt) {
    const std::array trusted{parse_address_range("10.0.0.0/9"), parse_address_range("::1")};
    const auto sender = [&](const std::string& peer, const std::string& chain) {
        return address_text(
            sender_of({.peer = peer, .headers = {{"x-forwarded-for", chain}}}, trusted).address);
    };
    EXPECT_EQ(sender("10.128.0.1", "192.0.2.1"), "10.128.0.1");
    EXPECT_EQ(sender("::ffff:10.127.0.1", "192.0.2.1"), "192.0.2.1");
    EXPECT_EQ(sender("::1", "192.0.2.1, 192.0.2.2:80, 10.0.0.5"), "192.0.2.2");
    EXPECT_EQ(sender("::1", "[2001:db8::1]:443"), "2001:db8::1");
    EXPECT_EQ(sender("::1", "192.0.2.1, unknown"), "::1");
    EXPECT_EQ(sender("::1", ""), "::1");
    for (const char* range : {"proxy", "10.0.0.0/33", "::/", "::/8x", "::/-1"})
        EXPECT_THROW(parse_address_range(range), InputError) << range;
}

}  // namespace rubble
