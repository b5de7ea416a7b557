#pragma once

#include "tests/web/drivers.h"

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

struct PageOptions {
    BrowserEngine engine = BrowserEngine::chromium;
    int width = 1280;
    int height = 720;
    BrowserOptions chromium{.is_phone = false};
};

/// The page in a browser. Its expressions have the functions of add_helpers(), and `all(selector)`.
class Page {
public:
    explicit Page(const PageOptions& options = {}) : driver_(driver_for(options)) {}
    explicit Page(const HostPort& server, const std::string& link = "", const PageOptions& options = {})
        : Page(options) {
        open(server, link);
    }

    nlohmann::json command(const std::string& path, const nlohmann::json& body) {
        return driver_->command(path, body);
    }

    /// Any document.
    void go_to(const HostPort& server, const std::string& link = "") {
        command("/url", {{"url", "http://" + host_port_text(server) + "/" + link}});
    }
    void open(const HostPort& server, const std::string& link = "") {
        go_to(server, link);
        add_helpers();
    }
    void reload() {
        command("/refresh", nlohmann::json::object());
        add_helpers();
    }
    /// Returns the handle of the tab that it leaves.
    nlohmann::json open_tab() {
        nlohmann::json before = command("/window", nullptr);
        switch_to(command("/window/new", {{"type", "tab"}})["handle"]);
        return before;
    }
    void switch_to(const nlohmann::json& handle) { command("/window", {{"handle", handle}}); }

    /// To each document that is opened. `text` is an element's, and `said` a region's of the display.
    void add_helpers() {
        value_of(R"(void Object.assign(window, {
            client: () => window.rubbleSession?.client,
            me: () => client()?.characters().find(({slot}) => slot >= 0 && slot === client().status().slot),
            state: () => document.body.dataset.state,
            text: id => document.getElementById(id).innerText,
            region: name => client()?.regions().find(region => region.name === name),
            said: name => region(name)?.text ?? '',
            lines: () => client()?.shapes().filter(({kind}) => kind === 'text').map(({text}) => text) ?? [],
            middle: ({x, y, width, height}) => [Math.round(x + width / 2), Math.round(y + height / 2)]}))");
    }

    nlohmann::json value_of(const std::string& expression) {
        const std::string all = "const all = selector => [...document.querySelectorAll(selector)]; return ";
        return command("/execute/sync", {{"script", all + expression}, {"args", nlohmann::json::array()}});
    }
    /// If it does not, the steps that follow could only wait in turn, so this throws, with what the page
    /// says.
    bool comes_true(const std::string& expression) {
        const auto end = std::chrono::steady_clock::now() + test_patience / 3;
        const auto is_over = [&] { return std::chrono::steady_clock::now() > end; };
        bool is_true = false;
        eventually([&] { return (is_true = value_of(expression) == true) || is_over(); },
                   std::chrono::milliseconds(100));
        if (is_true) return true;
        const std::string words = value_of(R"(document.body.innerText +
            window.client?.()?.regions().map(({name, text}) => `\n${name}: ${text}`))");
        throw std::runtime_error("never came true: " + expression + "\n" + words);
    }
    bool is_playing() { return comes_true("state() == 'playing' && !!me()?.grounded"); }

    /// The middle of a region of the display, once it is there.
    nlohmann::json place_of(const std::string& name) {
        comes_true("!!region('" + name + "')");
        return value_of("middle(region('" + name + "').box)");
    }

    void click(const std::string& selector) {
        click_at(value_of("all('" + selector + R"(').map(element =>
            (element.scrollIntoView({block: 'nearest'}), middle(element.getBoundingClientRect())))[0])"));
    }
    void click_region(const std::string& name) { click_at(place_of(name)); }
    /// One of the page's own buttons.
    void choose(const std::string& label) {
        click_region("menu_button");
        click_region("button:" + label);
    }
    void mouse(const nlohmann::json& place, const std::string& action) {
        act("pointer", {{{"type", "pointerMove"}, {"x", place[0]}, {"y", place[1]}, {"duration", 0}},
                        {{"type", action}, {"button", 0}}});
    }

    /// Keys go by their letters on a US keyboard, or by WebDriver's codes.
    void key(const std::string& letter, bool is_down) {
        act("key", nlohmann::json::array({{{"type", is_down ? "keyDown" : "keyUp"}, {"value", letter}}}));
    }
    void press(const std::string& letter) {
        key(letter, true);
        key(letter, false);
    }
    /// ASCII only.
    void type(const std::string& text) {
        for (const char letter : text) press({letter});
    }
    void fill(const std::string& id, const std::string& text) {
        value_of("void (all('#" + id + "')[0].value = " + nlohmann::json(text).dump() + ")");
    }
    void say(const std::string& text) {
        press("t");
        type(text);
        press(enter);
    }
    static constexpr const char* enter = "\uE006";
    static constexpr const char* tab = "\uE004";
    static constexpr const char* escape = "\uE00C";

    // The rest is for Chromium alone.

    nlohmann::json devtools(const std::string& method, const nlohmann::json& parameters) {
        return command("/goog/cdp/execute", {{"cmd", method}, {"params", parameters}});
    }
    /// `type` is touchStart, touchMove or touchEnd, and the places are by finger.
    void touch(const std::string& type, const std::map<int, nlohmann::json>& places) {
        nlohmann::json points = nlohmann::json::array();
        for (const auto& [id, at] : places) points.push_back({{"id", id}, {"x", at[0]}, {"y", at[1]}});
        devtools("Input.dispatchTouchEvent", {{"type", type}, {"touchPoints", points}});
    }
    /// With a finger of its own.
    void tap(const nlohmann::json& place) {
        for (const char* type : {"touchStart", "touchEnd"}) touch(type, {{9, place}});
    }
    void drop(const std::string& path) {
        const nlohmann::json data{{"items", Words{}}, {"files", Words{path}}, {"dragOperationsMask", 1}};
        for (const char* type : {"dragEnter", "dragOver", "drop"})
            devtools("Input.dispatchDragEvent", {{"type", type}, {"x", 50}, {"y", 200}, {"data", data}});
    }

private:
    static std::unique_ptr<WebDriver> driver_for(const PageOptions& options) {
        const auto& [engine, width, height, chromium] = options;
        if (engine == BrowserEngine::firefox) return std::make_unique<FirefoxDriver>(width, height);
        if (engine == BrowserEngine::webkit) return std::make_unique<WebKitDriver>(width, height);
        return std::make_unique<ChromiumDriver>(width, height, chromium);
    }

    void act(const std::string& device, const nlohmann::json& actions) {
        const nlohmann::json source{{"type", device}, {"id", device}, {"actions", actions}};
        command("/actions", {{"actions", nlohmann::json::array({source})}});
    }
    void click_at(const nlohmann::json& place) {
        for (const char* action : {"pointerDown", "pointerUp"}) mouse(place, action);
    }

    std::unique_ptr<WebDriver> driver_;
};

}  // namespace rubble
