#include "server/host/rooms/player_rooms.h"

#include <set>

#include "common/core/files.h"
#include "server/host/http/metrics.h"
#include "server/host/shared_state.h"
#include "tests/server/host/raw_peer.h"
#include "tests/support/scenes.h"

namespace rubble {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::MatchesRegex;
using testing::Not;

namespace {

TEST(PlayerRoomNames, AreKnownFromMistypedOnesInAnyLetterCase) {
    const std::string name = new_player_room_name("  Friday night! ../é", false);
    EXPECT_THAT(name, MatchesRegex("friday-night-[a-z0-9]{6}"));
    for (const std::string& words :
         {std::string(), std::string("ünï"), std::string("private"), std::string(900, 'a')}) {
        EXPECT_NO_THROW(check_room_name(new_player_room_name(words, false)));
        EXPECT_EQ(player_room_kind(new_player_room_name(words, false)), RoomKind::player_public) << words;
    }
    EXPECT_EQ(player_room_kind("FRIDAY" + name.substr(6)), RoomKind::player_public);

    const std::string mistyped = name.substr(0, name.size() - 1) + (name.back() == 'a' ? "b" : "a");
    for (const std::string& other :
         {mistyped, std::string("main"), std::string(), std::string("-"), name + "a"})
        EXPECT_EQ(player_room_kind(other), std::nullopt) << other;
}

TEST(PlayerRoomNames, OfPrivateRoomsAreLongAndRandom) {
    std::set<std::string> starts;
    for (int count = 0; count < 100; ++count) {
        const std::string name = new_player_room_name("ann", true);
        EXPECT_THAT(name, MatchesRegex("private-[a-z0-9]{26}"));
        EXPECT_EQ(player_room_kind(name), RoomKind::player_private);
        starts.insert(name.substr(0, 20));
    }
    EXPECT_EQ(starts.size(), 100U);
}

/// The rooms tick only when they are told to.
struct OpeningRooms : testing::Test {
    std::optional<DisconnectCode> open(const std::string& name, std::uint8_t host = 1) {
        const std::optional<DisconnectReason> refusal =
            server.player_rooms.open(name, ipv4_address({192, 0, 2, host}), now);
        if (refusal) return refusal->code;
        EXPECT_TRUE(
            eventually([&] { return server.rooms.find(name) != nullptr; }, std::chrono::milliseconds(1)));
        return std::nullopt;
    }

    void pass(Duration time) {
        now += time;
        server.player_rooms.close_empty(now);
        for (const auto& room : server.rooms.all()) {
            room->tick();
            while (room->closing() && room->tick()) std::this_thread::sleep_for(std::chrono::milliseconds(1));
        }
        server.take_finished_rooms();
    }

    TemporaryFolder folder;
    ServerConfig config{.default_scenario = {.setup = TestLevel(64, 64).setup()}, .player_rooms = 100};
    SharedState server{
        config, {.send = [](const Outbox&) { return 0; }}, [](const auto& room) { room->on_wake([] {}); }};
    Instant now = Instant::clock::now();
};

TEST_F(OpeningRooms, OneAddressOpensTenAndThenOneEveryTenSeconds) {
    for (int count = 0; count < 10; ++count) EXPECT_EQ(open(new_player_room_name("", false)), std::nullopt);
    EXPECT_EQ(open(new_player_room_name("", true)), DisconnectCode::too_many_attempts);
    now += std::chrono::seconds(11);
    EXPECT_EQ(open(new_player_room_name("", true)), std::nullopt);
    EXPECT_EQ(open(new_player_room_name("", true)), DisconnectCode::too_many_attempts);
}

TEST_F(OpeningRooms, ManyAddressesTogetherOpenFiftyAtOnce) {
    for (std::uint8_t host = 0; host < 50; ++host)
        EXPECT_EQ(open(new_player_room_name("", false), host), std::nullopt);
    EXPECT_EQ(open(new_player_room_name("", false), 99), DisconnectCode::too_many_attempts);
}

TEST_F(OpeningRooms, AnEmptyOneClosesDeletesItsSaveAndOpensAgainByItsName) {
    config.save = folder / "world.rubble";
    config.player_rooms = 1;
    const std::string name = new_player_room_name("", true);
    const auto regular = server.rooms.open("main", config.default_scenario);
    ASSERT_EQ(open(name), std::nullopt);
    const std::string save = folder / ("world." + name + ".rubble");
    pass(std::chrono::seconds(1));
    EXPECT_TRUE(eventually([&] { return std::filesystem::exists(save); }));
    EXPECT_EQ(open(new_player_room_name("", true)), DisconnectCode::full);

    pass(std::chrono::minutes(5));
    EXPECT_THAT(server.rooms.all(), ElementsAre(regular));
    EXPECT_FALSE(std::filesystem::exists(save) || std::filesystem::exists(save + ".closed"));
    EXPECT_THAT(metrics_text(server.status({}), server.player_room_figures()),
                HasSubstr("rubble_matches_total{room=\"(players)\"} 1\n"));
    EXPECT_EQ(open(name), std::nullopt);
}

TEST_F(OpeningRooms, NoneStandsInForTheFirstRoom) {
    ASSERT_EQ(open(new_player_room_name("", true)), std::nullopt);
    EXPECT_EQ(server.rooms.find(""), nullptr);
}

TEST_F(OpeningRooms, AFailureReachesThePlayer) {
    config.save = folder / "missing/world.rubble";
    const std::string name = new_player_room_name("", false);
    std::optional<DisconnectReason> refusal;
    ASSERT_TRUE(eventually([&] { return (refusal = server.player_rooms.open(name, {}, now)).has_value(); }));
    EXPECT_EQ(refusal->text, "the server could not open the room");
}

struct ServerWithLobby : RunningServer {
    explicit ServerWithLobby(Words flags) : RunningServer(with_web(std::move(flags))) {}

    static Words with_web(Words flags) {
        flags.insert(flags.end(), {"--web", "127.0.0.1:0"});
        return flags;
    }

    HttpResponse ask(const std::string& method, const std::string& path, const std::string& body = "") const {
        return call_http(web, {method, path, body}, test_patience);
    }

    std::string new_room(const std::string& wish) const {
        return nlohmann::json::parse(ask("POST", "/rooms", wish).body)["name"];
    }

    bool lists(const std::string& text) const {
        return eventually([&] { return ask("GET", "/rooms").body.find(text) != std::string::npos; });
    }

    HostPort web = on_loopback(process.wait_for(R"(web on \S+:(\d+))"));
};

TEST(Lobby, ListsPublicRoomsWithTheirPlayersAndNothingNamesAPrivateOne) {
    const ServerWithLobby server({"--player-rooms", "3", "--set", "network.max_players=1", "--bots", "2"});
    const std::string open = server.new_room(R"({"name": "Friday"})");
    const std::string secret = server.new_room(R"({"private": true})");
    const auto hider = server.join({"--room", secret, "--name", "hider"});
    const auto ann = server.join({"--room", open, "--name", "<ann>"});

    ASSERT_TRUE(server.lists(R"("bots":2,"names":["<ann>"])"));
    const std::string refusal = server.visit({"--room", open});
    EXPECT_THAT(refusal, HasSubstr("this room is full; there is space in main\n"));
    const std::string metrics = server.call("GET", "/metrics").body;
    EXPECT_THAT(metrics, HasSubstr("rubble_players{room=\"(players)\"} 2\n"));
    for (const std::string& text : {server.ask("GET", "/rooms").body, server.call("GET", "/status").body,
                                    metrics, run_program(server.client({"--status"})).output}) {
        EXPECT_THAT(text, AllOf(HasSubstr("main"), Not(HasSubstr("private-")), Not(HasSubstr("hider"))));
    }
    EXPECT_THAT(server.call("GET", "/admin/rooms").body, HasSubstr(secret)) << "so that it can be moderated";
}

TEST(Lobby, APrivateRoomWithSpaceIsNotOffered) {
    const ServerWithLobby server({"--player-rooms", "1", "--set", "network.max_players=1"});
    const auto watcher = server.join({"--room", server.new_room(R"({"private": true})"), "--spectate"});
    const auto player = server.join();
    EXPECT_THAT(server.visit(), HasSubstr("this room is full\n"));
    EXPECT_EQ(server.ask("POST", "/rooms").status, 503);
}

TEST(Lobby, OnALockedServerOnlyThoseWhoAreLetInOpenRoomsAndNoPlayerIsNamed) {
    const TemporaryFolder folder;
    const std::string password = folder.write("password", "hunter2");
    const ServerWithLobby server({"--player-rooms", "1", "--password-file", password});
    EXPECT_THAT(server.visit({"--room", server.new_room("")}), HasSubstr("needs a password"));
    const std::string name = server.new_room("");
    const auto ann = server.join({"--room", name, "--name", "ann", "--password-file", password});

    ASSERT_TRUE(server.lists(R"("players":1)"));
    const nlohmann::json list = nlohmann::json::parse(server.ask("GET", "/rooms").body);
    EXPECT_EQ(list["password"], true);
    EXPECT_EQ(list["rooms"].size(), 2U);
    EXPECT_EQ(list["rooms"][1]["names"], nlohmann::json::array());
}

TEST(Lobby, APrivateRoomStaysPrivateAndKeepsItsPlayersOverARestart) {
    const TemporaryFolder folder;
    const Words flags{"--player-rooms", "1", "--save", folder / "world.rubble"};
    ServerWithLobby first(flags);
    const std::string name = first.new_room(R"({"private": true})");
    const auto ann = first.join({"--room", name, "--name", "ann"});
    ASSERT_TRUE(eventually([&] {
        return first.call("GET", "/admin/rooms/" + name).body.find(R"("player":"ann")") != std::string::npos;
    }));
    ASSERT_EQ(first.stop(), 0);

    const ServerWithLobby second(flags);
    EXPECT_THAT(second.call("GET", "/admin/rooms/" + name).body,
                AllOf(HasSubstr("cut_off"), HasSubstr(R"("private":true)")));
    EXPECT_THAT(second.ask("GET", "/rooms").body, Not(HasSubstr(name)));
}

TEST(Lobby, RefusesWhatIsOffOrMalformedAndAnswersOtherOrigins) {
    const ServerWithLobby closed({});
    EXPECT_EQ(closed.ask("POST", "/rooms").status, 403);
    EXPECT_THAT(closed.visit({"--room", new_player_room_name("", false)}), HasSubstr("no such room"));

    const ServerWithLobby server({"--player-rooms", "1"});
    for (const std::string& body : Words{"[]", "{", R"({"name": 1})", R"({"private": "yes"})",
                                         R"({"level": "a"})", std::string(8000, '[')})
        EXPECT_EQ(server.ask("POST", "/rooms", body).status, 400) << body;
    EXPECT_THAT(RawPeer(server.web, "OPTIONS /rooms HTTP/1.1\r\nOrigin: null\r\n\r\n").hear_all(),
                AllOf(HasSubstr("200 OK"), HasSubstr("Allow-Origin: *"), HasSubstr("POST"),
                      HasSubstr("Content-Type, ")));
    EXPECT_THAT(WebSocketPeer(server.web, "Origin: null\r\n").response, HasSubstr("101"));
}

}  // namespace
}  // namespace rubble
