#include "common/net/token.h"
#include "tests/web/page_fixture.h"

namespace rubble {
namespace {

using Lobby = WebPage;
const PageOptions small_window{.width = 640, .height = 480};

/// A plain web server for a folder, which knows nothing of Rubble.
struct StaticHost {
    explicit StaticHost(const std::string& folder)
        : process(
              Words{"python3", "-u", "-m", "http.server", "--bind", "127.0.0.1", "--directory", folder, "0"}),
          address(on_loopback(process.wait_for(R"(port (\d+))"))) {}

    Process process;
    HostPort address;
};

std::string write_titled_game(const TemporaryFolder& folder) {
    std::filesystem::copy(RUBBLE_SOURCE_DIR "/examples/flags/art/shop.png", folder / "icon.png");
    return write_game(folder, "dig", "",
                      "[game]\ntitle = 'Deep <i>Dig'\nicon = 'icon.png'\nhelp = 'Prop the roof.'\n");
}

TEST_F(Lobby, SaysWhyItIsRefusedAndReadsALinkThatIsCorrected) {
    const PageServer server({game_, "--password-file", folder_.write("password", "open+sesame\n")});
    Page page(server.web, "?room=cellar", small_window);
    EXPECT_TRUE(page.comes_true("all('#password')[0].checkVisibility()"));
    page.click("#play");
    ASSERT_TRUE(page.comes_true("text('notice') == 'This server needs a password.'"));
    page.type("barley");
    page.press(Page::enter);
    ASSERT_TRUE(page.comes_true("text('notice') == 'Wrong password.'"));
    photograph(page, "refused");

    page.open(server.web, "?name=ann#password=open+sesame&room=cellar");
    ASSERT_TRUE(page.comes_true("text('notice').includes('no room of that name')"));
    page.go_to(server.web, "?name=ann#password=open+sesame");
    EXPECT_TRUE(page.is_playing());
    EXPECT_EQ(errors_on(page), Words{});
}

TEST_F(Lobby, KeepsAnEnterThatComesBeforeItsScripts) {
    const PageServer server({game_, "--room", "hall", "--room", "cellar"});
    Page page(small_window);
    page.devtools("Network.enable", nlohmann::json::object());
    page.devtools("Network.setBlockedURLs", {{"urls", {"*/main.js"}}});
    page.open(server.web, "?room=cellar");
    page.click("#name");
    page.type("bo");
    page.press(Page::enter);
    page.devtools("Network.setBlockedURLs", {{"urls", Words{}}});
    page.value_of("void import('./page/main.js?late')");
    EXPECT_TRUE(page.comes_true("state() == 'playing'"));
    EXPECT_THAT(server.process.log(), testing::ContainsRegex("cellar[^\n]*bo joined"));
}

TEST_F(Lobby, ListsRoomsWithTheirPlayersAndOffersTheOthersWhenOneIsFull) {
    const PageServer server({game_, "--room", "hall", "--room", "cellar", "--set", "network.max_players=1"});
    Process other(program("client", {server.udp, "--headless", "--name", "<b>bo"}));
    other.wait_for("joined");
    Page page(server.web, "?name=ann", small_window);
    EXPECT_TRUE(page.comes_true("text('notice').startsWith('This room is full')"));
    EXPECT_TRUE(page.comes_true(R"(/hall\s+full · 1\/1\s+<b>bo\s+cellar\s+0\/1/.test(text('rooms')))"));
    EXPECT_EQ(page.value_of("all('#new-room')[0].hidden"), true);
    photograph(page, "full");
    page.click(".room[value=cellar]");
    page.click("#play");
    EXPECT_TRUE(page.is_playing());
    EXPECT_EQ(errors_on(page), Words{});
}

TEST_F(Lobby, OpensARoomWhoseLinkBringsAFriendAndListsItUnlessItIsPrivate) {
    const PageServer server({game_, "--player-rooms", "2"});
    Page page(server.web, "", small_window);
    const auto open_room = [&](const std::string& name, const std::string& button) {
        EXPECT_TRUE(page.comes_true("!all('#new-room')[0].hidden"));
        page.fill("name", name);
        page.click(button);
        EXPECT_TRUE(page.is_playing() && page.comes_true("all('#invite')[0].open"));
        return page.value_of("new URL(all('#link')[0].value).hash").get<std::string>();
    };
    const std::string secret = open_room("ann", "#open-private");
    page.click("#copy");
    EXPECT_TRUE(page.comes_true("text('copy') == 'Copied'"));
    photograph(page, "invite");
    page.open_tab();
    page.open(server.web);
    open_room("bo", "#open-public");

    page.open_tab();
    page.open(server.web, secret);
    EXPECT_TRUE(page.comes_true("all('.room small').some(names => names.innerText == 'bo')"));
    EXPECT_EQ(page.value_of("all('.room').length"), 2);
    photograph(page, "rooms");
    page.fill("name", "cy");
    page.click("#play");
    EXPECT_TRUE(page.comes_true("client()?.players().map(({name}) => name).join() == 'ann,cy'"));
    page.choose("Invite");
    EXPECT_TRUE(page.comes_true("all('#invite')[0].open && all('#link')[0].value == location.href"));
    EXPECT_EQ(errors_on(page), Words{});
}

TEST_F(Lobby, ShowsTheGamesOwnFaceAndPlaysFromAnExportedFolderInASandboxedFrame) {
    const std::string game = write_titled_game(folder_);
    const PageServer server({game});
    const TemporaryFolder uploads;
    const Finished exported =
        run_program(program("server", {game, "--export-web", uploads / "1234", "--public-url",
                                       "ws://" + host_port_text(server.web) + "/play"}));
    ASSERT_EQ(exported.status, 0) << exported.log;
    const StaticHost host(uploads.path());
    const StaticHost portal(folder_.path());
    Page page(small_window);
    const auto play_in_frame = [&](const std::string& name, const std::string& url,
                                   const std::string& sandbox) {
        folder_.write(name + ".html", "<iframe width=600 height=440 sandbox='" + sandbox + "' src='http://" +
                                          url + "/index.html'></iframe>");
        page.go_to(portal.address, name + ".html");
        page.command("/frame", {{"id", 0}});
        page.add_helpers();
        EXPECT_TRUE(page.comes_true(R"(text('title') == 'Deep <i>Dig' && text('help') == 'Prop the roof.' &&
            document.title == text('title') && all('#icon')[0].src.endsWith('.png') &&
            all('#icon')[0].naturalWidth > 0 && text('rooms').includes('main'))"));
        EXPECT_EQ(page.value_of("/rubble/i.test(document.body.innerText)"), false);
        photograph(page, name);
        page.click("#name");
        page.press(Page::enter);
        ASSERT_TRUE(page.is_playing());
        page.say(name);
        EXPECT_TRUE(page.comes_true("said('feed').includes('" + name + "')"));
        EXPECT_EQ(page.value_of("document.title + all('#tab-icon')[0].href.slice(0, 14)"),
                  "Deep <i>Digdata:image/png");
    };
    play_in_frame("exported", host_port_text(host.address) + "/1234", "allow-scripts allow-same-origin");
    // This frame has no origin, and so no storage.
    play_in_frame("embedded", host_port_text(server.web), "allow-scripts");
    EXPECT_EQ(errors_on(page), Words{});
}

TEST_F(Lobby, KeepsItsCharacterOverANewSocketAndJoinsARestartedServerEvenWhileHidden) {
    std::optional<PageServer> server(Words{game_});
    Page page(server->web, "", small_window);
    page.value_of(R"(void (window.sockets = [], window.WebSocket = class extends WebSocket {
        constructor(url) { super(url); sockets.push(this); } }))");
    page.fill("name", "ann");
    page.click("#play");
    ASSERT_TRUE(page.is_playing());
    page.value_of(
        "void (window.first = client(), window.tick = client().status().timeTicks, sockets.at(-1).close())");
    EXPECT_TRUE(page.comes_true("sockets.length > 1 && client().status().timeTicks > tick + 120"));
    EXPECT_EQ(page.value_of("client() == first && me().name == 'ann'"), true);

    const std::string port = std::to_string(server->web.port);
    server->process.signal(SIGINT);
    EXPECT_TRUE(page.comes_true("text('doing').includes('Waiting for it to come back')"));
    server.emplace(Words{write_game(folder_, "second", "")}, port);
    EXPECT_TRUE(page.comes_true("state() == 'playing' && document.title == 'second' && !!me()"));

    // With no goodbye this time.
    const nlohmann::json hidden = page.open_tab();
    server.emplace(Words{write_game(folder_, "third", "")}, port);
    server->process.wait_for("ann joined");
    page.switch_to(hidden);
    EXPECT_TRUE(page.comes_true("state() == 'playing' && document.title == 'third' && !!me()"));
    EXPECT_EQ(page.value_of("client().characters().map(c => c.name)"), nlohmann::json(Words{"ann"}));
    EXPECT_EQ(errors_on(page), Words{});
}

TEST_F(Lobby, AReloadGivesTheSameCharacterScoreAndRoomWithNoFormThoughItsTokenIsUsed) {
    const Key seed = random_key();
    const std::string game = write_game(folder_, "scores", R"(local joins = 0
        function rubble.on_join(player) joins = joins + 1; rubble.set_score(player, joins) end)");
    const PageServer server(
        {game, "--room", "hall", "--room", "cellar", "--token-key", key_text(token_public_key(seed))});
    Page page(server.web, "#token=" + mint_token({.expires_unix_s = INT64_MAX}, seed), small_window);
    page.fill("name", "ann");
    page.fill("room", "cellar");
    page.click("#play");
    ASSERT_TRUE(page.is_playing());
    page.reload();
    EXPECT_TRUE(page.comes_true("state() == 'playing' && me()?.name == 'ann' && me().score == 1"));
    EXPECT_THAT(server.process.log(), testing::ContainsRegex("cellar[^\n]*ann is back"));

    page.choose("Leave");
    ASSERT_TRUE(page.comes_true("state() == 'lobby'"));
    page.reload();
    EXPECT_TRUE(page.comes_true("state() == 'lobby'"));
    EXPECT_EQ(errors_on(page), Words{});
}

TEST_F(Lobby, ASecondTabIsAnotherPlayerIsToldItsNameAndKeepsItThroughAReload) {
    const PageServer server({game_});
    Page page(server.web, "?name=ann", small_window);
    ASSERT_TRUE(page.is_playing());
    const nlohmann::json first = page.open_tab();
    page.open(server.web, "?name=ann");
    EXPECT_TRUE(page.comes_true("said('messages').includes('The name ann is taken, so you are ann 2.')"));
    photograph(page, "name-taken");

    const nlohmann::json second = page.command("/window", nullptr);
    page.switch_to(first);
    page.choose("Leave");
    ASSERT_TRUE(page.comes_true("state() == 'lobby'"));
    page.switch_to(second);
    page.reload();
    ASSERT_TRUE(page.is_playing());
    EXPECT_EQ(page.value_of("me().name"), "ann 2");
}

}  // namespace
}  // namespace rubble
