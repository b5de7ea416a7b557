#include "tests/server/host/running_server.h"

namespace rubble {

using testing::HasSubstr;
using testing::Not;

TEST(Check, FailsWithATracebackIfTheRulesDoUnlessTheScenarioExpectsIt) {
    const TemporaryFolder folder;
    const auto check = [&](const std::string& rules, const std::string& tables = "") {
        return run_program(program("server", {"--check", "--room", "a", "--room",
                                              "b=" + write_game(folder, "game", rules, tables)}));
    };
    const std::string fail = "local function fail() assert(false, 'no flag') end\n";
    for (const char* call :
         {"fail()", "function rubble.on_start() fail() end",
          "local n = 0 function rubble.on_tick() n = n + 1 if n == 100 then fail() end end"}) {
        const Finished checked = check(fail + call);
        EXPECT_EQ(checked.status, 2) << call;
        EXPECT_THAT(checked.log, testing::ContainsRegex("no flag\n +stack traceback:\n.*game.lua:2")) << call;
    }
    EXPECT_EQ(check(fail).status, 0);
    EXPECT_EQ(check(fail + "fail()",
                    "[[at]]\ntick = 2\ndo = 'expect'\npath = 'events[type=script_error].length'\nvalue = 1\n")
                  .status,
              0);
}

TEST(Signals, ReachTheRulesOfAnEmptyRoomAndGoIntoTheRecording) {
    const TemporaryFolder folder;
    const std::string game = write_game(folder, "game", R"(
        function rubble.on_signal(name, args) rubble.log(name, args.text) rubble.publish("points", args.bonus.points) end)");
    RunningServer server(
        {"--room", "main=" + game, "--room", "other", "--record", folder / "match.rubble", "--json"});
    ASSERT_EQ(server.signal("bonus", {{"bonus", {{"points", 5}}}, {"text", "one\nerror: two\x1b"}}), 200);
    EXPECT_THAT(server.process.wait_for("rules: .*"), testing::EndsWith(R"(one\nerror: two\x1b)"));
    EXPECT_TRUE(eventually([&] { return server.status()["rooms"][0]["values"]["points"] == 5; }));

    for (const std::string& body :
         Words{"", R"({"name": "a b"})", R"({"name": "a", "args": [1]})", R"({"name": "a", "args": "b"})",
               R"({"name": "a", "args": {"b": [[[[1]]]]}})",
               R"({"name": "a", "args": {"b": ")" + std::string(2000, 'c') + "\"}}"}) {
        EXPECT_EQ(server.call("POST", "/admin/rooms/main/signal", body).status, 400) << body;
    }
    EXPECT_EQ(server.call("POST", "/admin/rooms/none/signal", R"({"name": "a"})").status, 404);
    ASSERT_EQ(server.stop(), 0);
    EXPECT_THAT(server.process.output(), HasSubstr("\"points\":5"));
    EXPECT_EQ(run_program(program("replay", {"verify", folder / "match.rubble"})).status, 0);
}

TEST(Status, ShowsScoresTheWinnerAndPublicValuesButNoHiddenAttribute) {
    const TemporaryFolder folder;
    const std::string game = write_game(folder, "game", R"(
        function rubble.on_signal()
            rubble.set_score("bob", 3)
            rubble.set_team_score(2, 3)
            rubble.publish("flag", "at home")
            rubble.set("bob", "class", "scout")
            for _, audience in ipairs({"team", "owner", "server"}) do rubble.set("bob", audience, "secret", {to = audience}) end
            rubble.end_round("bob")
        end)",
                                        "[settings.match]\nteams = 2\nintermission = 60\n");
    const RunningServer server({"--room", "main=" + game});
    const auto ann = server.join({"--name", "ann"});
    const auto bob = server.join({"--name", "bob"});
    ASSERT_EQ(server.signal("win"), 200);
    ASSERT_TRUE(eventually([&] { return server.status()["rooms"][0]["round_over"] == true; }));
    const nlohmann::json room = server.status()["rooms"][0];
    EXPECT_EQ(room["winner"], "bob");
    EXPECT_EQ(room["team_scores"], nlohmann::json({0, 3}));
    EXPECT_EQ(room["values"].dump(), R"({"flag":"at home"})");
    EXPECT_EQ(room["scores"][0].dump(),
              R"({"attributes":{"class":"scout"},"deaths":0,"player":"bob","score":3,"team":2})");
    for (const char* path : {"/status", "/admin/rooms"})
        EXPECT_THAT(server.call("GET", path).body, Not(HasSubstr("secret")));
}

TEST(NextLevel, BeginsAfterTheRoundWithTheSamePeopleIfItIsInTheFolder) {
    const TemporaryFolder folder;
    const std::string game = write_game(folder, "first", R"(
        function rubble.on_signal(name, args)
            if name == "next" then rubble.next_level(args.level) else rubble.end_round() end
        end)",
                                        "[settings.match]\nintermission = 0.1\n");
    folder.write("second.toml", flat_scenario(640));
    RunningServer server({"--room", "main=" + game, "--level-dir", folder.path()});
    const auto player = server.join({"--json"});
    server.signal("next", {{"level", "missing"}});
    server.process.wait_for("next_level.*is ignored.*No such file");
    server.signal("next", {{"level", server.folder / "flat.toml"}});
    server.process.wait_for("is ignored.*--level-dir");
    server.signal("next", {{"level", "second"}});
    server.process.wait_for("playing second");
    EXPECT_EQ(server.status()["rooms"][0]["level"], "first");

    server.signal("end");
    ASSERT_TRUE(eventually([&] { return server.status()["rooms"][0]["level"] == "second"; }));
    ASSERT_EQ(server.stop(), 0);
    ASSERT_EQ(player->wait(), 0);
    EXPECT_EQ(nlohmann::json::parse(player->output())["terrain"]["width"], 640);
}

}  // namespace rubble
