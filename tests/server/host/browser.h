#pragma once

#include <string>

#include <unistd.h>

#include "tests/server/host/running_server.h"

namespace rubble {

struct BrowserOptions {
    /// With a touch screen in place of a mouse.
    bool is_phone = true;
    Words flags;
};

/// Headless Chromium, through ChromeDriver's WebDriver interface. It can reach only 127.0.0.1.
class Browser {
public:
    static bool is_available() { return is_installed("chromedriver"); }

    Browser(int width, int height, const BrowserOptions& wanted = {}) {
        Words flags{"--headless", "--disable-gpu", "--disable-quic", "--no-first-run",
                    "--disable-background-networking", "--disable-component-update", "--disable-sync",
                    // Chromium then ends with its driver, even if the test is killed.
                    "--remote-debugging-pipe", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
                    "--user-data-dir=" + profile_.path().string()};
        if (geteuid() == 0) flags.emplace_back("--no-sandbox");
        flags.insert(flags.end(), wanted.flags.begin(), wanted.flags.end());
        nlohmann::json wishes;
        nlohmann::json& options = wishes["capabilities"]["alwaysMatch"]["goog:chromeOptions"];
        options["args"] = flags;
        options["mobileEmulation"]["deviceMetrics"] = {{"width", width},
                                                       {"height", height},
                                                       {"pixelRatio", 1},
                                                       {"touch", wanted.is_phone},
                                                       {"mobile", wanted.is_phone}};
        const std::string id = command("", wishes)["sessionId"];
        session_.append("/").append(id);
    }
    ~Browser() { call_http(address_, {"DELETE", session_}, test_patience); }

    void open(const HostPort& server, const std::string& link = "") {
        command("/url", {{"url", "http://" + host_port_text(server) + "/" + link}});
    }

    /// The value of a JavaScript expression, in which `all(selector)` is an array of elements.
    nlohmann::json value_of(const std::string& expression) {
        return command(
            "/execute/sync",
            {{"script",
              "const all = selector => [...document.querySelectorAll(selector)]; return " + expression},
             {"args", nlohmann::json::array()}});
    }

    bool comes_true(const std::string& expression) {
        return eventually([&] { return value_of(expression) == true; }, std::chrono::milliseconds(100));
    }

    /// Of WebDriver. With a null body it is a question.
    nlohmann::json command(const std::string& path, const nlohmann::json& body) {
        const HttpResponse response =
            call_http(address_,
                      body.is_null() ? HttpRequest{"GET", session_ + path}
                                     : HttpRequest{"POST", session_ + path, body.dump()},
                      test_patience);
        if (response.status != 200) throw std::runtime_error("ChromeDriver: " + response.body);
        return nlohmann::json::parse(response.body)["value"];
    }

private:
    TemporaryFolder profile_;
    Process driver_{Words{"chromedriver", "--port=0"}};
    HostPort address_ = on_loopback(driver_.wait_for(R"(successfully on port (\d+))"));
    std::string session_ = "/session";
};

}  // namespace rubble
