#include "tests/web/page_fixture.h"

namespace rubble {
namespace {

class EachBrowser : public WebPage, public testing::WithParamInterface<BrowserEngine> {
protected:
    BrowserEngine engine() const override { return GetParam(); }
};
INSTANTIATE_TEST_SUITE_P(Engines, EachBrowser,
                         testing::Values(BrowserEngine::chromium, BrowserEngine::firefox,
                                         BrowserEngine::webkit),
                         [](const auto& test) { return engine_name(test.param); });

TEST_P(EachBrowser, DrawsWhatTheNativeClientDrawsAndPlaysAndChats) {
    const PageServer server({game_});
    Page page(server.web, "", {.engine = engine(), .width = 800, .height = 600});
    const std::string name = engine_name(engine());
    ASSERT_TRUE(page.comes_true("state() == 'lobby' && text('rooms').includes('main')"));
    photograph(page, name + "-lobby");
    page.click("#spectate");
    ASSERT_TRUE(page.comes_true("state() == 'playing' && !!region('toolbar')"));
    // Chromium is started without a graphics card. WebKit never tells, and its WebGL is easily left black.
    if (engine() != BrowserEngine::firefox) {
        EXPECT_EQ(page.value_of("all('#screen')[0].getContext('webgl2') != null"),
                  engine() == BrowserEngine::webkit);
    }
    const std::string size = page.value_of("innerWidth + 'x' + innerHeight");
    run_program(program("client", {server.udp, "--headless", "--spectate", "--seconds", "0.1", "--size", size,
                                   "--screenshot", folder_ / "native.png"}));
    // The panels, the letters and the clouds differ.
    EXPECT_GT(share_alike(photograph(page, name + "-watching"), picture_in(folder_ / "native.png")), 0.7);

    page.choose("Leave");
    ASSERT_TRUE(page.comes_true("state() == 'lobby'"));
    page.fill("name", "علي 👩‍🚀");
    page.click("#play");
    ASSERT_TRUE(page.is_playing());
    page.value_of("void (window.start = me().centre)");
    page.key("d", true);
    EXPECT_TRUE(page.comes_true("me().centre.x > start.x + 5"));
    page.key("d", false);
    page.say("shop");
    ASSERT_TRUE(page.comes_true("said('feed').includes('shop') && said('menu').includes('rope')"));
    const Image shot = photograph(page, name + "-playing");
    const nlohmann::json edge = page.value_of("[middle(region('menu').box)[0], region('menu').box.y + 3]");
    EXPECT_LT(shot.pixels.at(edge[1].get<int>() * shot.width + edge[0].get<int>()).blue, 120)
        << "the dark menu does not cover the sky";
    page.click_region("choice:1");
    EXPECT_TRUE(page.comes_true("said('messages').includes('bought')"));
}

class Firefox : public WebPage {
protected:
    BrowserEngine engine() const override { return BrowserEngine::firefox; }
};

TEST_F(Firefox, TellsOfACutLinkKeepsWhatWasSaidAndDialsNoSocketsThatWouldDelayItsReturn) {
    const PageServer server({game_});
    const std::string port = LoopbackSocket::free_port();
    const Words relaying{"python3", RUBBLE_SOURCE_DIR "/tests/web/relay.py", port,
                         std::to_string(server.web.port)};
    std::optional<Process> relay(relaying);
    relay->wait_for("relaying");
    Page page(on_loopback(port), "?name=ann", {.engine = engine(), .width = 500, .height = 400});
    ASSERT_TRUE(page.is_playing());
    page.value_of(
        R"(void (window.dials = 0, window.first = client(), window.WebSocket = class extends WebSocket {
        constructor(url) { super(url); window.dials++; } }))");

    relay.reset();
    page.say("hello");
    EXPECT_TRUE(page.comes_true("said('banner') != '' && state() == 'playing'"));
    ASSERT_TRUE(page.comes_true("state() == 'reconnecting'"));
    relay.emplace(relaying);
    EXPECT_TRUE(
        page.comes_true("state() == 'playing' && said('feed').includes('hello') && client() == first"));
    // Ten seconds have passed, or more on a busy machine. A socket every half second would be twenty.
    EXPECT_LE(page.value_of("dials"), page.value_of("2 + performance.now() / 5000"));
}

}  // namespace
}  // namespace rubble
