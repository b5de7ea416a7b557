#include <atomic>

#include "server/host/web/http_server.h"
#include "tests/server/host/browser.h"

namespace rubble {

namespace {

class StatusPage : public testing::Test {
    void SetUp() override {
        if (!Browser::is_available()) GTEST_SKIP() << "chromedriver is not installed";
    }
};

/// True once the map of that card, counted from the end if negative, is drawn and has that width.
std::string map_has_width(int card, int width) {
    return "all('canvas').at(" + std::to_string(card) + ")?.width === " + std::to_string(width);
}

}  // namespace

TEST_F(StatusPage, OnAPhoneNamesStayWholeTextAndKeepTheirSelection) {
    const RunningServer server;
    const std::string markup = "<b id=x>\"\\&amp;</b>";
    const auto first = server.join({"--name", "Bartholomew_the_Unready"});
    const auto second = server.join({"--name", markup});
    const auto third = server.join({"--name", std::string(64, 'W')});
    Browser browser(360, 640);
    browser.open(server.http());
    ASSERT_TRUE(browser.comes_true("all('tbody tr').length === 3"));
    EXPECT_EQ(browser.value_of("all('td:first-child')[1].textContent"), markup);
    EXPECT_EQ(browser.value_of("document.documentElement.scrollWidth"), 360);
    EXPECT_EQ(browser.value_of("all('th, td').filter(cell => cell.scrollWidth > cell.clientWidth).length"),
              0);

    browser.value_of("getSelection().selectAllChildren(all('td')[0])");
    EXPECT_EQ(browser.value_of("getSelection().getRangeAt(0).getClientRects().length"), 1)
        << "lines of the name";
    browser.value_of("window.progress = all('.progress')[0].textContent");
    ASSERT_TRUE(browser.comes_true("all('.progress')[0].textContent !== progress"));
    EXPECT_EQ(browser.value_of("getSelection().toString()"), "Bartholomew_the_Unready");
}

TEST_F(StatusPage, ScoresTheWinnerAndPublicValuesAreShownAsText) {
    const TemporaryFolder folder;
    const std::string game = write_game(folder, "game", R"(
        function rubble.on_join(player)
            rubble.set_score(player, 3)
            rubble.set_team_score(1, 3)
            rubble.publish("<i>key</i>", string.rep("<b>", 40))
            rubble.end_round(player)
        end)",
                                        "[settings.match]\nteams = 2\nintermission = 60\n[[at]]\ntick = "
                                        "1\ndo = 'join'\nplayer = '<b>ann</b>'\n");
    const RunningServer server({"--room", "main=" + game});
    Browser browser(360, 640);
    browser.open(server.http());
    ASSERT_TRUE(browser.comes_true("all('.result')[0]?.textContent === 'Won by <b>ann</b>'"));
    EXPECT_EQ(browser.value_of("all('.teams dd, td, .values dt').map(part => part.textContent).join()"),
              "3,0,<b>ann</b>,3,,,scripted,<i>key</i>");
    EXPECT_EQ(browser.value_of("all('b, i').length"), 0);
    EXPECT_EQ(browser.value_of("document.documentElement.scrollWidth"), 360);
}

TEST_F(StatusPage, EachTeamHasOneLineAndItsOwnNameAndWideIntegersStayExact) {
    const TemporaryFolder folder;
    const std::string game = write_game(
        folder, "game", R"(
        function rubble.on_start()
            rubble.publish("wide", 9007199254740993)
            rubble.publish("quoted", '" 9007199254740993')
            rubble.end_round("team 2")
        end)",
        "[settings.match]\nteams = 3\nintermission = 60\n[game]\nteam_names = ['Blue Moon', '<Red>']\n");
    const RunningServer server({"--room", "main=" + game});
    Browser browser(360, 640);
    browser.open(server.http());

    ASSERT_TRUE(browser.comes_true("all('.result')[0]?.textContent === 'Won by <Red>'"));
    EXPECT_EQ(browser.value_of("all('.teams dt, .values dd').map(part => part.textContent).join()"),
              "Blue Moon,<Red>,Team 3,\" 9007199254740993,9007199254740993");
    EXPECT_EQ(browser.value_of("Math.max(...all('.teams div').map(team => team.offsetHeight)) < 30"), true);
}

TEST_F(StatusPage, TwentyRoomsKeepTheirPlacesAsTheirMapsScrollIn) {
    Words flags;
    for (int room = 0; room < 20; ++room) flags.insert(flags.end(), {"--room", "r" + std::to_string(room)});
    const RunningServer server(flags);
    Browser browser(360, 640);
    browser.open(server.http());
    ASSERT_TRUE(browser.comes_true(map_has_width(0, 320)));
    EXPECT_EQ(browser.value_of(map_has_width(-1, 320)), false) << "a map far off the screen is not loaded";
    const std::string places = "all('section').map(card => card.offsetTop + card.offsetHeight)";
    const nlohmann::json before = browser.value_of(places);
    EXPECT_EQ(before.size(), 20U);
    browser.value_of("all('section').at(-1).scrollIntoView()");
    ASSERT_TRUE(browser.comes_true(map_has_width(-1, 320)));
    EXPECT_EQ(browser.value_of(places), before);
}

TEST_F(StatusPage, AReplyThatNeverComesIsShownAndThePollingGoesOn) {
    const RunningServer server({"--room", "a", "--room", "b", "--room", "c", "--room", "d"});
    const auto player = server.join({"--room", "d"});
    std::atomic<bool> hangs = false;
    const HttpServer proxy({"127.0.0.1", 0},
                           [&](const HttpRequest& request, const HttpServer::Respond& respond) {
                               if (!hangs) respond(server.call("GET", request.path));
                           },
                           {.handler_timeout = std::chrono::hours(1)});
    Browser browser(360, 640);
    browser.open(proxy.address());
    const std::string player_is = "all('td:last-child')[0]?.textContent === ";
    ASSERT_TRUE(browser.comes_true(player_is + "'connected'"));
    browser.value_of("all('section').at(-1).scrollIntoView()");

    hangs = true;
    ASSERT_TRUE(browser.comes_true(player_is + "'unknown'"));
    EXPECT_EQ(browser.value_of("all('#summary')[0].textContent"), "No answer");
    EXPECT_THAT(
        browser.value_of("document.elementFromPoint(180, innerHeight - 5).textContent").get<std::string>(),
        testing::StartsWith("The server has not answered"));
    hangs = false;
    ASSERT_TRUE(browser.comes_true(player_is + "'connected'"));
    EXPECT_EQ(browser.value_of("all('#notice')[0].offsetHeight"), 0);
}

TEST_F(StatusPage, ARestartBringsTheNewMapThoughNameAndTickAreTheSame) {
    const TemporaryFolder folder;
    const auto rooms = [&](int width) {
        return Words{"--room", "a=" + folder.write("level.toml", flat_scenario(width)), "--room", "b"};
    };
    RunningServer first(rooms(320));
    Browser browser(800, 600);
    browser.open(first.http());
    ASSERT_TRUE(browser.comes_true(map_has_width(0, 320)));
    ASSERT_EQ(first.stop(), 0);
    Words flags = rooms(400);
    flags.insert(flags.end(), {"--http", first.http_port});
    const RunningServer second(flags);
    EXPECT_TRUE(browser.comes_true(map_has_width(0, 400)));
}

}  // namespace rubble
