#include "tests/web/page_fixture.h"

namespace rubble {
namespace {

using nlohmann::json;

const PageOptions modest_window{.width = 800, .height = 500};

TEST_F(WebPage, IsUnder700KilobytesCompressed) {
    std::uintmax_t bytes = 0;
    for (const auto& entry : std::filesystem::recursive_directory_iterator(page_folder)) {
        if (entry.is_regular_file() && entry.path().extension() != ".gz")
            bytes += std::filesystem::file_size(entry.path().string() + ".gz");
    }
    EXPECT_THAT(bytes, testing::AllOf(testing::Gt(100'000U), testing::Lt(700'000U)));
}

TEST_F(WebPage, EndsWithTheSameGroundAsAUdpClient) {
    const PageServer server({RUBBLE_SOURCE_DIR "/examples/hills/hills.toml"});
    Page page(server.web, "?name=Zo%C3%AB");
    ASSERT_TRUE(page.is_playing());
    const json untouched = page.value_of(ground_checksum);
    Process bot(program("client", {server.udp, "--headless", "--bot", "--name", "<b>bot"}));

    page.press("2");
    EXPECT_TRUE(page.comes_true("me().weapon == 1"));
    page.mouse({760, 600}, "pointerDown");
    EXPECT_TRUE(page.comes_true(ground_checksum + (" != " + untouched.dump())));
    EXPECT_TRUE(page.comes_true("said('leaders').includes('<b>bot')"));
    photograph(page, "desktop");
    page.mouse({760, 600}, "pointerUp");
    page.key(Page::tab, true);
    EXPECT_TRUE(page.comes_true("all('[data-name=scores]')[0]?.textContent.includes('Zoë')"))
        << "for a screen reader";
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

TEST_F(WebPage, KeepsADraftThroughAnInputMethodAndShowsAnyScriptWhole) {
    const PageServer server({game_});
    const std::string name = "می\u200Cخواهم 👩\u200D🚀";
    Page page(server.web, "", modest_window);
    page.fill("name", name);
    page.click("#play");
    ASSERT_TRUE(page.is_playing());
    page.press("t");
    page.devtools("Input.insertText", {{"text", "שלום "}});
    page.press(Page::tab);
    page.devtools("Input.imeSetComposition", {{"text", "ゆき"}, {"selectionStart", 2}, {"selectionEnd", 2}});
    page.devtools("Input.dispatchKeyEvent", {{"type", "rawKeyDown"}, {"key", "Escape"}, {"code", "Escape"}});
    page.devtools("Input.insertText", {{"text", "雪!"}});
    page.press(Page::enter);
    EXPECT_TRUE(page.comes_true("lines().includes('שלום 雪!')"));
    // Over the character, in the vitals and in the feed.
    EXPECT_GE(page.value_of("lines().filter(line => line.startsWith('" + name + "')).length"), 3);
    photograph(page, "scripts");

    page.say("shop");
    page.place_of("menu");
    page.press("2");
    EXPECT_TRUE(page.comes_true("lines().includes('bought <b>hat</b>') && !region('menu')"));
    EXPECT_EQ(page.value_of("me().weapon"), 0);
    EXPECT_EQ(errors_on(page), Words{});
}

TEST_F(WebPage, ShowsTheKeyboardsOwnLettersAndHeedsOnlyAGamepadThatIsUsed) {
    const PageServer server({game_});
    Page page(server.web, "?name=ann", modest_window);
    ASSERT_TRUE(page.is_playing());
    EXPECT_TRUE(page.comes_true("said('help').includes('A D')"));
    for (const char* type : {"rawKeyDown", "keyUp"})
        page.devtools("Input.dispatchKeyEvent", {{"type", type}, {"key", "a"}, {"code", "KeyQ"}});
    page.click_region("menu_button");
    EXPECT_TRUE(page.comes_true("said('help').includes('Q D') && said('help').includes('Z S')"));
    photograph(page, "azerty");
    page.press(Page::escape);
    page.comes_true("!region('help')");

    page.value_of("void (navigator.getGamepads = () => [{axes: [0, 0, -1, 0], buttons: [], mapping: ''}])");
    page.mouse({790, 250}, "pointerDown");
    EXPECT_TRUE(page.comes_true("client().recentEvents().some(({type}) => type == 'fired')"));
    EXPECT_LT(page.value_of("Math.abs(me().aimDegrees)"), 45);
    page.mouse({790, 250}, "pointerUp");
    page.value_of(
        "void (navigator.getGamepads = () => [null, {axes: [-1, 0, 0, -1], buttons: [], mapping: "
        "'standard'}])");
    EXPECT_TRUE(page.comes_true("me().move == -1 && Math.round(me().aimDegrees) == -90"));
    page.value_of("void (navigator.getGamepads = () => [])");
    EXPECT_TRUE(page.comes_true("me().move == 0"));
    EXPECT_EQ(errors_on(page), Words{});
}

TEST_F(WebPage, PlaysWhicheverCharacterTheRulesGiveWithTheirSoundLabelAndButton) {
    std::filesystem::copy(RUBBLE_SOURCE_DIR "/examples/artillery/sounds", folder_ / "sounds");
    const std::string sound = std::filesystem::directory_iterator(folder_ / "sounds")->path().filename();
    const std::string game = write_game(folder_, "squad", R"(
        local mo
        function rubble.on_start()
            mo = rubble.spawn_character{x = 60, y = 80, name = "Mo"}
            rubble.label(mo, "free")
            rubble.panel(nil, "draft", {type = "button", text = "Take Mo", command = "take", anchor = "top"})
        end
        function rubble.on_command(player)
            rubble.control(player, mo)
            rubble.sound("own", {to = player})
        end)",
                                        "[sounds.own]\nfile = 'sounds/" + sound + "'\n");
    const PageServer server({game, "--set", "match.spawn_players=false"});
    Page page(server.web, "?name=ann", modest_window);
    ASSERT_TRUE(page.comes_true("lines().includes('free') && lines().includes('Take Mo')"));
    EXPECT_EQ(page.value_of("!me() && !region('vitals') && !region('weapons')"), true);
    page.value_of(R"(void (window.heard = [], AudioBufferSourceNode.prototype.start = function() {
        heard.push(this.buffer.getChannelData(0)); }))");
    page.click_region("panel:draft");
    ASSERT_TRUE(
        page.comes_true("me()?.name == 'Mo' && me().player == 'ann' && said('vitals').includes('Mo')"));
    EXPECT_TRUE(page.comes_true("heard.some(samples => samples.some(sample => sample > 0.05))"));
    photograph(page, "squad");
    page.key("d", true);
    EXPECT_TRUE(page.comes_true("me().centre.x > 65"));
    EXPECT_EQ(errors_on(page), Words{});
}

TEST_F(WebPage, StaysInTheMatchWhileItsTabIsHidden) {
    const PageServer server({game_});
    Page page(server.web, "?name=ann", modest_window);
    ASSERT_TRUE(page.is_playing());
    // Twelve seconds in the match, which is more than a silent connection lasts.
    page.value_of(R"(void document.addEventListener('visibilitychange', () => {
        const {timeTicks, state} = client().status();
        if (document.hidden) window.hiddenAt = timeTicks;
        else window.away = {ticks: timeTicks - hiddenAt, state};
    }))");
    const json hidden = page.open_tab();
    EXPECT_THAT(
        run_program(program("client", {server.udp, "--headless", "--spectate", "--json", "--seconds", "12"}))
            .output,
        testing::HasSubstr("\"ann\""));
    page.switch_to(hidden);
    EXPECT_TRUE(page.comes_true("window.away?.ticks > 600 && away.state == 'playing'"));
}

TEST_F(WebPage, LeavesAMatchOnlyForARecordingAndPlaysItWithNoServer) {
    const std::string recording = folder_ / "blast.rubble";
    const std::string blast =
        "[[at]]\ntick = 51\ndo = 'shoot'\nweapon = 'bazooka'\nx = 160\ny = 96\nvx = 0\nvy = 600\n";
    run_program(
        program("replay", {"run", folder_.write("blast.toml", "ticks = 3000\n" + flat_scenario() + blast),
                           "--record", recording}));
    std::optional<PageServer> server(Words{game_});
    const Words with_webgl{"--use-angle=swiftshader", "--enable-unsafe-swiftshader"};
    Page page({.width = 640, .height = 400, .chromium = {false, with_webgl}});
    // So that the page takes it for a graphics card.
    page.devtools("Page.addScriptToEvaluateOnNewDocument",
                  {{"source", "WebGL2RenderingContext.prototype.getExtension = () => null"}});
    page.open(server->web, "?name=ann");
    ASSERT_TRUE(page.is_playing());
    EXPECT_EQ(page.value_of("all('#screen')[0].getContext('webgl2') != null"), true);
    page.drop(folder_.write("notes.rubble", "not a recording"));
    EXPECT_TRUE(page.comes_true("said('messages').startsWith('Cannot play notes.rubble: ') && !!me()"));

    page.drop(recording);
    ASSERT_TRUE(page.comes_true("!!region('timeline') && client().status().timeTicks > 5"));
    server.reset();
    page.press(" ");
    page.value_of("client().seek(59)");
    page.press(".");
    EXPECT_TRUE(page.comes_true("client().status().timeTicks == 60 && lines().length > 0"));
    run_program(program("client", {recording, "--headless", "--tick", "60", "--size", "640x400",
                                   "--screenshot", folder_ / "native.png"}));
    // The fireball, which no panel is near.
    const Rect middle{260, 160, 120, 80};
    EXPECT_TRUE(eventually([&] {
        return share_alike(photograph(page, "recording"), picture_in(folder_ / "native.png"), middle) > 0.95;
    }));
    page.press(" ");
    EXPECT_TRUE(page.comes_true("client().status().timeTicks > 70"));

    std::filesystem::resize_file(recording, std::filesystem::file_size(recording) * 3 / 4);
    page.drop(recording);
    EXPECT_TRUE(page.comes_true("said('messages').startsWith('This recording is cut short at 0:')"));
    EXPECT_EQ(errors_on(page), Words{});
}

}  // namespace
}  // namespace rubble
