#pragma once

#include "tests/server/host/browser.h"

namespace rubble {

inline constexpr const char* page_folder = RUBBLE_BIN_DIR "/../web";

inline bool is_page_built() {
    return std::filesystem::exists(std::string(page_folder) + "/index.html");
}

/// A real rubble-server that serves the page, on free ports unless it is given one for the page.
struct PageServer {
    explicit PageServer(const Words& flags, const std::string& web_port = "0")
        : process(program("server", {"--listen", "127.0.0.1:0", "--web", "127.0.0.1:" + web_port}, flags)),
          udp("127.0.0.1:" + process.wait_for(R"(listening on \S+:(\d+))")),
          web(on_loopback(process.wait_for(R"(web on \S+:(\d+))"))) {}

    Process process;
    std::string udp;
    HostPort web;
};

/// The page in a browser. Its expressions have `client()`, `me()`, `state()` and `text(id)`.
class Page : public Browser {
public:
    Page(const HostPort& server, const std::string& link = "", const BrowserOptions& options = {false},
         int width = 1280, int height = 720)
        : Browser(width, height, options) {
        open(server, link);
        add_helpers();
    }

    void reload() {
        command("/refresh", nlohmann::json::object());
        add_helpers();
    }

    /// To each document that is opened.
    void add_helpers() {
        value_of(R"(import('./page/main.js').then(page => void Object.assign(window, {
            page,
            client: () => page.session?.client,
            me: () => client()?.characters().find(({slot}) => slot >= 0 && slot === client().status().slot),
            state: () => document.body.dataset.state,
            text: id => document.getElementById(id).innerText})))");
    }

    void click(const std::string& selector) {
        command(element(selector) + "/click", nlohmann::json::object());
    }
    /// Into a field. For a file's field, the text is the path.
    void type(const std::string& selector, const std::string& text) {
        command(element(selector) + "/value", {{"text", text}});
    }

    bool plays() {
        click("#play");
        return comes_true("state() == 'playing' && !!me()?.grounded");
    }

    nlohmann::json devtools(const std::string& method, const nlohmann::json& parameters) {
        return command("/goog/cdp/execute", {{"cmd", method}, {"params", parameters}});
    }

    void key(const std::string& code, bool is_down) {
        devtools("Input.dispatchKeyEvent", {{"type", is_down ? "rawKeyDown" : "keyUp"}, {"code", code}});
    }
    void press(const std::string& code) {
        key(code, true);
        key(code, false);
    }
    void mouse(const std::string& type, const std::string& button, int x, int y) {
        devtools("Input.dispatchMouseEvent", {{"type", type}, {"button", button}, {"x", x}, {"y", y}});
    }
    void drop(const std::string& path) {
        const nlohmann::json data{{"items", Words{}}, {"files", Words{path}}, {"dragOperationsMask", 1}};
        for (const char* type : {"dragEnter", "dragOver", "drop"})
            devtools("Input.dispatchDragEvent", {{"type", type}, {"x", 50}, {"y", 200}, {"data", data}});
    }

private:
    std::string element(const std::string& selector) {
        const nlohmann::json found = command("/element", {{"using", "css selector"}, {"value", selector}});
        return "/element/" + found.front().get<std::string>();
    }
};

}  // namespace rubble
