#include "tests/web/page.h"

#include "common/core/files.h"
#include "common/core/png.h"
#include "common/net/token.h"

namespace rubble {
namespace {

using nlohmann::json;
using testing::HasSubstr;

constexpr const char* shop_rules = R"(
function rubble.on_command(player, name, args)
    if name == "say" and args.text == "shop" then rubble.menu(player, "buy", "Shop", {"rope", "<b>hat</b>"}) end
    if name == "buy" then rubble.message("bought " .. args.choice) end
end
)";

Image picture_in(const std::string& path) {
    return decode_png(read_file(path, 64 << 20));
}

double share_alike(const Image& a, const Image& b) {
    std::size_t alike = 0;
    for (std::size_t i = 0; i < a.pixels.size(); ++i) alike += a.pixels[i] == b.pixels.at(i) ? 1 : 0;
    return static_cast<double>(alike) / static_cast<double>(a.pixels.size());
}

class WebPage : public testing::Test {
protected:
    void SetUp() override {
        if (!is_page_built()) GTEST_SKIP() << "the page is not built: ./run web";
        if (!Browser::is_available()) GTEST_SKIP() << "chromedriver is not installed";
    }

    /// For a person to look at, in build/screenshots.
    static Image photograph(Page& page, const std::string& name) {
        const std::string folder = RUBBLE_BIN_DIR "/../screenshots";
        std::filesystem::create_directories(folder);
        const TemporaryFolder scratch;
        const json shot = page.devtools("Page.captureScreenshot", json::object());
        const std::string text = scratch.write("shot", shot["data"].get<std::string>());
        const std::string path = folder + "/" + name + ".png";
        run_program({"sh", "-c", R"(base64 -d "$0" >"$1")", text, path});
        return picture_in(path);
    }

    /// Scripts' faults and breaches of the content security policy, but not lost connections.
    static Words errors_on(Page& page) {
        Words errors;
        for (const json& entry : page.command("/se/log", {{"type", "browser"}})) {
            if (entry["level"] == "SEVERE" && entry["source"] != "network")
                errors.push_back(entry["message"]);
        }
        return errors;
    }

    TemporaryFolder folder_;
    std::string game_ = write_game(folder_, "shop", shop_rules);
};

constexpr const char* ground_checksum = "JSON.parse(client().stateJson()).terrain.checksum";

TEST_F(WebPage, IsUnder600KilobytesCompressed) {
    std::uintmax_t bytes = 0;
    for (const auto& entry : std::filesystem::recursive_directory_iterator(page_folder)) {
        if (entry.is_regular_file() && entry.path().extension() != ".gz")
            bytes += std::filesystem::file_size(entry.path().string() + ".gz");
    }
    EXPECT_THAT(bytes, testing::AllOf(testing::Gt(100'000U), testing::Lt(600'000U)));
}

TEST_F(WebPage, EndsWithTheSameGroundAsAUdpClient) {
    const PageServer server({RUBBLE_SOURCE_DIR "/examples/hills/hills.toml"});
    Page page(server.web);
    page.type("#name", "Zoë");
    photograph(page, "lobby");
    ASSERT_TRUE(page.plays());
    const json untouched = page.value_of(ground_checksum);
    page.value_of("void (window.sounds = 0, AudioBufferSourceNode.prototype.stop = () => sounds++)");
    Process bot(program("client", {server.udp, "--headless", "--bot", "--name", "<b>bot"}));

    page.value_of("window.start = me().centre");
    page.key("KeyD", true);
    EXPECT_TRUE(page.comes_true("me().centre.x > start.x + 5"));
    page.key("KeyD", false);
    page.press("Digit2");
    EXPECT_TRUE(page.comes_true("me().weapon == 1"));
    page.mouse("mousePressed", "left", 900, 700);
    EXPECT_TRUE(page.comes_true(ground_checksum + (" != " + untouched.dump())));
    EXPECT_TRUE(page.comes_true("sounds > 0 && text('leaders').includes('<b>bot')"));
    photograph(page, "desktop");
    page.mouse("mouseReleased", "left", 900, 700);
    page.key("Tab", true);
    EXPECT_TRUE(page.comes_true("text('scores').includes('Zoë') && all('#scores')[0].checkVisibility()"));
    bot.signal(SIGINT);

    // Shots may still be in the air, so the two are compared until the ground is at rest.
    EXPECT_TRUE(eventually([&] {
        const Finished native = run_program(
            program("client", {server.udp, "--headless", "--spectate", "--json", "--seconds", "0.2"}));
        return json::parse(native.output)["terrain"]["checksum"] == page.value_of(ground_checksum);
    }));
    EXPECT_NE(page.value_of(ground_checksum), untouched);
    EXPECT_EQ(page.value_of("performance.getEntriesByType('resource').every(r => r.name.startsWith(origin))"),
              true);
    EXPECT_EQ(errors_on(page), Words{});
}

TEST_F(WebPage, SaysWhyItIsRefusedAndThenChatsAndAnswersAMenu) {
    const PageServer server({game_, "--password-file", folder_.write("password", "sesame\n")});
    Page page(server.web, "?name=ann&room=cellar");
    page.click("#play");
    ASSERT_TRUE(page.comes_true("text('notice') == 'This server needs a password.'"));
    page.type("#password", "barley");
    page.click("#play");
    ASSERT_TRUE(page.comes_true("text('notice') == 'Wrong password.'"));
    photograph(page, "refused");
    page.value_of("all('#password')[0].value = 'sesame'");
    page.click("#play");
    ASSERT_TRUE(page.comes_true("text('notice').includes('no room of that name')"));
    page.value_of("all('#room')[0].value = ''");
    ASSERT_TRUE(page.plays());

    page.press("KeyT");
    page.type("#chat-text", "shop\uE007");
    ASSERT_TRUE(page.comes_true("text('feed').includes('ann shop') && text('choices').includes('rope')"));
    photograph(page, "menu");
    page.press("Digit2");
    EXPECT_TRUE(page.comes_true("text('messages') == 'bought <b>hat</b>' && all('#menu')[0].hidden"));
    EXPECT_EQ(page.value_of("me().weapon"), 0);
    EXPECT_EQ(errors_on(page), Words{});
}

TEST_F(WebPage, KeepsItsCharacterOverANewSocketAndJoinsARestartedServer) {
    std::optional<PageServer> server(Words{game_});
    Page page(server->web, "?name=ann");
    page.value_of(R"(void (window.sockets = [], window.WebSocket = class extends WebSocket {
        constructor(url) { super(url); sockets.push(this); } }))");
    ASSERT_TRUE(page.plays());
    page.value_of(
        "void (window.first = client(), window.tick = client().status().timeTicks, sockets.at(-1).close())");
    EXPECT_TRUE(page.comes_true("sockets.length > 1 && client().status().timeTicks > tick + 120"));
    EXPECT_EQ(page.value_of("client() == first && me().name == 'ann'"), true);

    const std::string port = std::to_string(server->web.port);
    server->process.signal(SIGINT);
    EXPECT_TRUE(page.comes_true("text('doing').includes('Waiting for it to come back')"));
    server.emplace(Words{write_game(folder_, "second", "")}, port);
    EXPECT_TRUE(page.comes_true("state() == 'playing' && document.title.startsWith('second') && !!me()"));

    // With no goodbye this time.
    server.emplace(Words{write_game(folder_, "third", "")}, port);
    EXPECT_TRUE(page.comes_true("state() == 'playing' && document.title.startsWith('third') && !!me()"));
    EXPECT_EQ(page.value_of("client().characters().map(c => c.name)"), json(Words{"ann"}));
    EXPECT_EQ(errors_on(page), Words{});
}

TEST_F(WebPage, AReloadGivesTheSameCharacterScoreAndRoomWithNoFormThoughItsTokenIsUsed) {
    const Key seed = random_key();
    const std::string game = write_game(folder_, "scores", R"(local joins = 0
        function rubble.on_join(player) joins = joins + 1; rubble.set_score(player, joins) end)");
    const PageServer server(
        {game, "--room", "hall", "--room", "cellar", "--token-key", key_text(token_public_key(seed))});
    const std::string link = "#token=" + mint_token({.expires_unix_s = INT64_MAX}, seed);
    Page page(server.web, link);
    page.type("#name", "ann");
    page.type("#room", "cellar");
    ASSERT_TRUE(page.plays());
    page.reload();
    EXPECT_TRUE(page.comes_true("state() == 'playing' && me()?.name == 'ann' && me().score == 1"));
    EXPECT_THAT(server.process.log(), testing::ContainsRegex("cellar[^\n]*ann is back"));

    page.click("#leave");
    page.reload();
    EXPECT_TRUE(page.comes_true("state() == 'lobby'"));
    EXPECT_EQ(errors_on(page), Words{});
}

TEST_F(WebPage, ASecondTabIsAnotherPlayerAndStaysSoThroughAReload) {
    const PageServer server({game_});
    Page page(server.web, "?name=ann");
    ASSERT_TRUE(page.plays());
    const json first = page.command("/window", nullptr);
    const json second = page.command("/window/new", {{"type", "tab"}})["handle"];
    page.command("/window", {{"handle", second}});
    page.open(server.web, "?name=ann");
    page.add_helpers();
    ASSERT_TRUE(page.plays());
    EXPECT_TRUE(page.comes_true("text('messages') == 'The name ann is taken, so you are ann 2.'"));
    photograph(page, "name-taken");

    page.command("/window", {{"handle", first}});
    page.click("#leave");
    page.command("/window", {{"handle", second}});
    page.reload();
    EXPECT_TRUE(page.comes_true("state() == 'playing' && !!me()"));
    EXPECT_EQ(page.value_of("me().name"), "ann 2");
}

TEST_F(WebPage, PlaysWhicheverCharacterTheRulesGiveAndChatsWithNone) {
    const std::string game = write_game(folder_, "squad", R"(
        local mo
        function rubble.on_start()
            mo = rubble.spawn_character{x = 60, y = 80, name = "Mo"}
            rubble.spawn_character{x = 110, y = 80, name = "Jo"}
        end
        function rubble.on_command(player) rubble.control(player, mo) end)");
    const PageServer server({game, "--set", "match.spawn_players=false"});
    Page page(server.web, "?name=ann");
    page.click("#play");
    ASSERT_TRUE(page.comes_true("state() == 'playing' && client().players().length == 1"));
    EXPECT_TRUE(page.comes_true("!me() && text('vitals') == '' && all('#weapons')[0].hidden"));
    photograph(page, "no-character");
    page.press("KeyT");
    page.type("#chat-text", "me\uE007");
    ASSERT_TRUE(
        page.comes_true("me()?.name == 'Mo' && me().player == 'ann' && text('vitals').includes('Mo')"));
    photograph(page, "squad");
    page.key("KeyD", true);
    EXPECT_TRUE(page.comes_true("me().centre.x > 65"));
    EXPECT_EQ(errors_on(page), Words{});
}

TEST_F(WebPage, StaysInTheMatchWhileItsTabIsHidden) {
    const PageServer server({game_});
    Page page(server.web, "?name=ann");
    ASSERT_TRUE(page.plays());
    // Twelve seconds in the match, which is more than a silent connection lasts.
    page.value_of(R"(void document.addEventListener('visibilitychange', () => {
        const {timeTicks, state} = client().status();
        if (document.hidden) window.hiddenAt = timeTicks;
        else window.away = {ticks: timeTicks - hiddenAt, state};
    }))");
    const json first = page.command("/window/new", {{"type", "tab"}});
    page.command("/window", {{"handle", first["handle"]}});
    EXPECT_THAT(
        run_program(program("client", {server.udp, "--headless", "--spectate", "--json", "--seconds", "12"}))
            .output,
        HasSubstr("\"ann\""));
    page.command("/window", {{"handle", page.command("/window/handles", nullptr).front()}});
    EXPECT_TRUE(page.comes_true("window.away?.ticks > 600 && away.state == 'playing'"));
}

TEST_F(WebPage, PlaysByTouchAndGamepadAtAPhonesSize) {
    const PageServer server({RUBBLE_SOURCE_DIR "/examples/flags/flags.toml"});
    Page page(server.web, "?name=ann", {.is_phone = true}, 390, 844);
    photograph(page, "phone-lobby");
    ASSERT_TRUE(page.plays());
    const auto touch = [&](const char* type, const json& points) {
        page.devtools("Input.dispatchTouchEvent", {{"type", type}, {"touchPoints", points}});
    };
    page.value_of(R"(void (window.start = me().centre, window.shots = 0, client().takeEvents = function() {
        const events = Object.getPrototypeOf(this).takeEvents.call(this);
        shots += events.filter(({type}) => type == 'fired').length;
        return events;
    }))");
    touch("touchStart", R"([{"id": 0, "x": 80, "y": 660}, {"id": 1, "x": 320, "y": 660}])"_json);
    touch("touchMove", R"([{"id": 0, "x": 120, "y": 660}, {"id": 1, "x": 360, "y": 620}])"_json);
    EXPECT_TRUE(page.comes_true("me().centre.x > start.x + 5 && Math.round(me().aimDegrees) == -45"));
    EXPECT_TRUE(page.comes_true("shots > 0"));
    photograph(page, "phone");
    touch("touchEnd", json::array());
    EXPECT_TRUE(page.comes_true("me().move == 0"));
    EXPECT_EQ(page.value_of(R"(all('#hud button').filter(button => {
        const {left, right, top, bottom} = button.getBoundingClientRect();
        return button.checkVisibility() &&
            !button.contains(document.elementFromPoint((left + right) / 2, (top + bottom) / 2));
    }).map(button => button.textContent))"),
              json::array())
        << "these are covered, or off the screen";

    page.value_of("void (navigator.getGamepads = () => [null, {axes: [-1, 0, 0, -1], buttons: []}])");
    EXPECT_TRUE(page.comes_true("me().move == -1 && Math.round(me().aimDegrees) == -90"));
    EXPECT_EQ(errors_on(page), Words{});
}

TEST_F(WebPage, PlaysADroppedRecordingWithNoServer) {
    std::optional<PageServer> server(Words{game_});
    Page page(server->web, "", {false, {"--use-angle=swiftshader", "--enable-unsafe-swiftshader"}});
    ASSERT_TRUE(page.comes_true("state() == 'lobby'"));
    server.reset();
    page.drop(folder_.write("notes.rubble", "not a recording"));
    EXPECT_TRUE(page.comes_true("text('notice').startsWith('Cannot play notes.rubble: ')"));

    const std::string recording = RUBBLE_SOURCE_DIR "/tests/golden/terrain.rubble";
    page.drop(recording);
    ASSERT_TRUE(page.comes_true("client()?.status().timeTicks > 5"));
    page.value_of("all('#timeline').map(bar => (bar.value = 60, bar.dispatchEvent(new Event('input'))))");
    EXPECT_TRUE(page.comes_true("client().status().timeTicks == 60 && text('pause') == 'Play'"));
    page.press("Period");
    EXPECT_TRUE(page.comes_true("client().status().timeTicks == 61"));
    const json native =
        json::parse(run_program(program("client", {recording, "--headless", "--json", "--tick", "61",
                                                   "--screenshot", folder_ / "native.png"}))
                        .output);
    EXPECT_EQ(page.value_of(ground_checksum), native["terrain"]["checksum"]);
    // The panels and the letters differ.
    EXPECT_TRUE(eventually([&] {
        return share_alike(photograph(page, "recording"), picture_in(folder_ / "native.png")) > 0.8;
    }));
    EXPECT_EQ(page.value_of("all('#screen')[0].getContext('webgl2') != null"), true);
    page.press("Space");
    EXPECT_TRUE(page.comes_true("client().status().timeTicks > 70"));
    EXPECT_EQ(errors_on(page), Words{});
}

}  // namespace
}  // namespace rubble
