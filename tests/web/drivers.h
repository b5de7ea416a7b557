#pragma once

#include <netinet/in.h>
#include <sys/socket.h>

#include "tests/server/host/browser.h"

// The three engines of browsers behind one interface, each from Debian and with no window on the desktop.
namespace rubble {

enum class BrowserEngine : std::uint8_t { chromium, firefox, webkit };

inline std::string engine_name(BrowserEngine engine) {
    return std::array{"chromium", "firefox", "webkit"}.at(static_cast<std::size_t>(engine));
}

inline std::string driver_program(BrowserEngine engine) {
    return std::array{"chromedriver", "firefox-esr", "WebKitWebDriver"}.at(static_cast<std::size_t>(engine));
}

class WebDriver {
public:
    WebDriver() = default;
    WebDriver(const WebDriver&) = delete;
    WebDriver& operator=(const WebDriver&) = delete;
    virtual ~WebDriver() = default;
    /// `path` follows the session's. With a null body it is a question.
    virtual nlohmann::json command(const std::string& path, const nlohmann::json& body) = 0;
};

class ChromiumDriver final : public WebDriver {
public:
    ChromiumDriver(int width, int height, const BrowserOptions& options) : browser_(width, height, options) {}
    nlohmann::json command(const std::string& path, const nlohmann::json& body) override {
        return browser_.command(path, body);
    }

private:
    Browser browser_;
};

/// A TCP socket on 127.0.0.1.
struct LoopbackSocket {
    LoopbackSocket() = default;
    LoopbackSocket(const LoopbackSocket&) = delete;
    LoopbackSocket& operator=(const LoopbackSocket&) = delete;
    ~LoopbackSocket() { close(file); }

    /// For a program that cannot choose its own.
    static std::string free_port() {
        LoopbackSocket probe;
        socklen_t size = sizeof probe.address;
        if (bind(probe.file, probe.name(), size) != 0 || getsockname(probe.file, probe.name(), &size) != 0)
            throw std::runtime_error("there is no free port");
        return std::to_string(ntohs(probe.address.sin_port));
    }
    sockaddr* name() { return reinterpret_cast<sockaddr*>(&address); }

    int file = socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0);
    sockaddr_in address{.sin_family = AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};
};

/// Debian has no geckodriver, so this speaks Marionette: WebDriver's commands as JSON, each after its length.
class FirefoxDriver final : public WebDriver {
public:
    FirefoxDriver(int width, int height) {
        link_.address.sin_port = htons(on_loopback(firefox_.wait_for(R"(Listening on port (\d+))")).port);
        const timeval patience{.tv_sec = test_patience.count()};
        setsockopt(link_.file, SOL_SOCKET, SO_RCVTIMEO, &patience, sizeof patience);
        if (connect(link_.file, link_.name(), sizeof link_.address) != 0)
            throw std::runtime_error("Marionette takes no connection");
        read_message();
        call("NewSession", nlohmann::json::object());
        call("SetWindowRect", {{"width", width}, {"height", height}});
    }

    nlohmann::json command(const std::string& path, const nlohmann::json& body) override {
        const std::map<std::string, std::string> names{{"/url", "Navigate"},
                                                       {"/execute/sync", "ExecuteScript"},
                                                       {"/actions", "PerformActions"},
                                                       {"/frame", "SwitchToFrame"},
                                                       {"/screenshot", "TakeScreenshot"}};
        return call(names.at(path), body.is_null() ? nlohmann::json{{"full", false}} : body)["value"];
    }

private:
    /// It resolves no names, so it can reach only addresses that it is given.
    static Words arguments(const TemporaryFolder& profile) {
        std::string text = "user_pref('marionette.port', 0);\nuser_pref('network.proxy.type', 0);\n";
        for (const char* on : {"network.dns.disabled", "app.update.disabledForTesting"})
            text.append("user_pref('").append(on).append("', true);\n");
        for (const char* off :
             {"app.normandy.enabled", "browser.newtabpage.enabled", "browser.safebrowsing.malware.enabled",
              "browser.safebrowsing.phishing.enabled", "datareporting.healthreport.uploadEnabled",
              "datareporting.policy.dataSubmissionEnabled", "dom.ipc.processPrelaunch.enabled",
              "dom.push.connection.enabled", "extensions.update.enabled", "media.gmp-manager.updateEnabled",
              "network.captive-portal-service.enabled", "network.connectivity-service.enabled",
              "toolkit.telemetry.enabled"})
            text.append("user_pref('").append(off).append("', false);\n");
        profile.write("user.js", text);
        return {"firefox-esr", "--headless", "--marionette", "--no-remote", "--profile", profile.path()};
    }

    std::string read_bytes(std::size_t count) const {
        std::string bytes(count, 0);
        if (recv(link_.file, bytes.data(), count, MSG_WAITALL) != std::ssize(bytes))
            throw std::runtime_error("Firefox does not answer: " + firefox_.log());
        return bytes;
    }

    nlohmann::json read_message() const {
        std::string length;
        while (!length.ends_with(':')) length += read_bytes(1);
        return nlohmann::json::parse(read_bytes(std::stoul(length)));
    }

    nlohmann::json call(const std::string& name, const nlohmann::json& parameters) {
        const std::string body = nlohmann::json{0, ++calls_, "WebDriver:" + name, parameters}.dump();
        const std::string message = std::to_string(body.size()) + ":" + body;
        send(link_.file, message.data(), message.size(), MSG_NOSIGNAL);
        const nlohmann::json answer = read_message();
        if (!answer[2].is_null()) throw std::runtime_error("Firefox: " + answer[2].dump());
        return answer[3];
    }

    TemporaryFolder profile_;
    Process firefox_{arguments(profile_),
                     {"HOME=" + profile_.path().string(), "MOZ_CRASHREPORTER_DISABLE=1"}};
    LoopbackSocket link_;
    int calls_ = 0;
};

/// WebKitGTK's MiniBrowser on a virtual display. It asks nothing of the network by itself.
class WebKitDriver final : public WebDriver {
public:
    WebKitDriver(int width, int height) {
        eventually([&] { return call_http(address_, {"GET", "/status"}, test_patience).status == 200; });
        const std::string id = command("", R"({"capabilities": {}})"_json)["sessionId"];
        session_.append("/").append(id);
        command("/window/rect", {{"width", width}, {"height", height}});
    }
    ~WebKitDriver() override {
        call_http(address_, {"DELETE", session_}, test_patience);
        // So that it removes its socket.
        display_.signal(SIGTERM);
        display_.wait();
    }

    nlohmann::json command(const std::string& path, const nlohmann::json& body) override {
        const HttpRequest request{body.is_null() ? "GET" : "POST", session_ + path,
                                  body.is_null() ? "" : body.dump()};
        const HttpResponse response = call_http(address_, request, test_patience);
        if (response.status != 200) throw std::runtime_error("WebKit: " + response.body + driver_.log());
        return nlohmann::json::parse(response.body)["value"];
    }

private:
    TemporaryFolder home_;
    Process display_{Words{"Xvfb", "-displayfd", "1", "-nolisten", "tcp", "-screen", "0", "1280x800x24"}};
    HostPort address_ = on_loopback(LoopbackSocket::free_port());
    Process driver_{{"WebKitWebDriver", "--host=127.0.0.1", "--port=" + std::to_string(address_.port)},
                    {"DISPLAY=:" + display_.wait_for(R"(^\d+$)"), "HOME=" + home_.path().string(),
                     "WAYLAND_DISPLAY", "NO_AT_BRIDGE=1", "GIO_USE_PROXY_RESOLVER=dummy"}};
    std::string session_ = "/session";
};

}  // namespace rubble
