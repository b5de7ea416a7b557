#include <array>
#include <cstdlib>
#include <utility>

#include <gmock/gmock.h>

#include "client/io/udp_socket.h"
#include "tests/client/library/listing.h"
#include "tests/support/process.h"

namespace rubble {
namespace {

constexpr std::string_view ladder_scenario = R"(
rules = "rules.lua"
world = {width = 320, height = 256}
object = [{class = "solid", x = 0, y = 200, width = 320, height = 56},
          {class = "zone", climb = true, x = 80, y = 40, width = 40, height = 160},
          {class = "spawn", x = 100, y = 185}]
)";

constexpr std::string_view wide_scenario = R"(
rules = "rules.lua"
world = {width = 6400, height = 256}
settings.network = {view_width = 320, view_height = 256, open_spectating = true}
object = [{class = "terrain", x = 0, y = 200, width = 6400, height = 56}, {class = "spawn", x = 100, y = 185}]
)";

constexpr std::string_view shop_rules = R"(
function rubble.on_command(player, name, args) rubble.set(player, name, args.item, {to = "owner"}) end
function rubble.on_leave(player) rubble.log("farewell " .. player) end
)";

/// Keeps the keys of all this program's clients out of the user's own folder.
class ScratchState : public testing::Environment {
    void SetUp() override { setenv("XDG_STATE_HOME", folder_.emplace().path().c_str(), 1); }
    void TearDown() override { folder_.reset(); }

    std::optional<TemporaryFolder> folder_;
};
const testing::Environment* const scratch_state = testing::AddGlobalTestEnvironment(new ScratchState);

struct LiveLibrary : testing::Test {
    explicit LiveLibrary(std::string_view scenario = ladder_scenario) : server(command(folder, scenario)) {}

    static std::vector<std::string> command(const TemporaryFolder& folder, std::string_view scenario) {
        folder.write("rules.lua", shop_rules);
        return {RUBBLE_BIN_DIR "/rubble-server", folder.write("a.toml", scenario), "--listen", "127.0.0.1:0"};
    }
    void TearDown() override { rubble_close(client); }

    /// As a game that has its own network would.
    void carry() {
        if (!socket) return;
        std::array<std::uint8_t, RUBBLE_MAX_DATAGRAM> buffer{};
        while (const int size = rubble_take_datagram(client, buffer.data(), buffer.size()))
            socket->send({{socket->server(), Bytes(buffer.begin(), buffer.begin() + size)}}, {});
        for (const Bytes& datagram : socket->receive({}))
            rubble_put_datagram(client, datagram.data(), datagram.size());
    }

    bool poll_until(const std::function<bool()>& condition) {
        return eventually([&] {
            rubble_poll(client);
            carry();
            return condition();
        });
    }

    RubbleStatus status() const {
        RubbleStatus status{};
        rubble_get_status(client, &status, sizeof status);
        return status;
    }

    TemporaryFolder folder;
    Process server;
    std::string port = server.wait_for(R"(listening on \S+:(\d+))");
    std::optional<UdpSocket> socket;
    RubbleClient* client = nullptr;
};

TEST_F(LiveLibrary, ACallerWhoCarriesTheDatagramsPlaysSendsAndLeaves) {
    socket.emplace("127.0.0.1:" + port, std::nullopt, Instant());
    const RubbleOptions options{.name = "zoë"};
    client = rubble_connect_carried(&options, sizeof options);
    ASSERT_EQ(rubble_send(client, "buy", R"({"item": "épée"})"), 0) << rubble_last_error();
    const RubbleInput up{.climb = -1};
    rubble_set_input(client, &up, sizeof up);

    ASSERT_TRUE(poll_until([&] { return rubble_get_attributes(client, nullptr, 0, 0) == 1; }));
    EXPECT_STREQ(list_of<RubbleValue>(client, rubble_get_attributes).at(0).text, "épée");
    EXPECT_TRUE(poll_until([&] {
        const RubbleCharacter own = list_of<RubbleCharacter>(client, rubble_get_characters).at(0);
        return own.climbing != 0 && own.centre.y < 150;
    }));

    ASSERT_EQ(rubble_leave(client), 0);
    carry();
    EXPECT_EQ(status().state, RUBBLE_ENDED);
    server.wait_for("farewell zoë");
}

TEST_F(LiveLibrary, AGoodbyeIsHeardThoughClosingDoesNotWaitForASlowLink) {
    const std::string address = "localhost:" + port;
    const RubbleOptions options{.address = address.c_str(), .name = "ann", .link = "rtt=200"};
    client = rubble_connect(&options, sizeof options);
    ASSERT_TRUE(poll_until([&] { return status().slot >= 0; }));
    rubble_close(std::exchange(client, nullptr));
    EXPECT_THAT(server.wait_for("ann.* left.*"), testing::Not(testing::HasSubstr("timed out")));
    server.wait_for("farewell ann");
}

TEST_F(LiveLibrary, KeepsAKeySoThatAPlayerWhoWasCutOffHasTheirCharacterInTheNextRun) {
    socket.emplace("127.0.0.1:" + port, std::nullopt, Instant());
    const auto name_given = [&](const RubbleOptions& options) {
        // Nothing carries its goodbye.
        rubble_close(client);
        client = rubble_connect_carried(&options, sizeof options);
        EXPECT_TRUE(poll_until([&] { return status().slot >= 0; }));
        return std::string(status().name);
    };
    const std::string own_key(64, 'a');
    const std::string elsewhere = folder / "keys";
    EXPECT_EQ(name_given({.name = "ann"}), "ann");
    EXPECT_EQ(name_given({.name = "ann", .identity = own_key.c_str()}), "ann 2");
    EXPECT_EQ(name_given({.name = "ann", .identity_folder = elsewhere.c_str()}), "ann 3");
    EXPECT_EQ(name_given({}), "ann");
    EXPECT_EQ(name_given({.identity = own_key.c_str()}), "ann 2");
    const RubbleOptions bad{.identity = "12"};
    EXPECT_EQ(rubble_connect_carried(&bad, sizeof bad), nullptr);
    EXPECT_THAT(rubble_last_error(), testing::HasSubstr("identity"));
}

struct WideLevel : LiveLibrary {
    WideLevel() : LiveLibrary(wide_scenario) {
        socket.emplace("127.0.0.1:" + port, std::nullopt, Instant());
        const RubbleOptions options{.name = "ann"};
        client = rubble_connect_carried(&options, sizeof options);
    }
};

TEST_F(WideLevel, ASpectatorSeesOnlyTheCharactersNearWhereItLooks) {
    const std::string address = "127.0.0.1:" + port;
    const RubbleOptions options{.address = address.c_str(), .spectate = 1};
    RubbleClient* spectator = rubble_connect(&options, sizeof options);
    const auto sees_ann = [&](bool is_seen) {
        rubble_poll(spectator);
        const auto characters = list_of<RubbleCharacter>(spectator, rubble_get_characters);
        return characters.size() == 1 && (characters[0].alive != 0) == is_seen &&
               (characters[0].out_of_sight == 0) == is_seen && characters[0].name == std::string_view("ann");
    };
    EXPECT_TRUE(poll_until([&] { return sees_ann(false); }));
    rubble_set_focus(spectator, 100, 150);
    EXPECT_TRUE(poll_until([&] { return sees_ann(true); }));
    rubble_set_focus(spectator, 6000, 150);
    EXPECT_TRUE(poll_until([&] { return sees_ann(false); }));
    rubble_close(spectator);
}

TEST_F(WideLevel, AShotAndACarveShowBeforeTheServerHasHeardOfThem) {
    ASSERT_TRUE(poll_until([&] {
        const auto characters = list_of<RubbleCharacter>(client, rubble_get_characters);
        return !characters.empty() && characters[0].grounded != 0 && status().time_ticks > 60;
    }));
    socket.reset();
    const RubbleInput input{.fire = 1, .carve = 1, .aim_degrees = -90, .target = {140, 205}};
    rubble_set_input(client, &input, sizeof input);
    bool has_changes = false;
    EXPECT_TRUE(poll_until([&] {
        has_changes |= rubble_get_changes(client, nullptr, 0, 0) > 0;
        return has_changes && rubble_get_projectiles(client, nullptr, 0, 0) > 0;
    }));
    const RubbleRect target{140, 205, 1, 1};
    std::uint8_t ground = 0;
    rubble_read_ground(client, &target, &ground, 1);
    EXPECT_EQ(ground, RUBBLE_GROUND_ORIGINAL);
}

TEST(CarriedClient, EachMistakeIsAnErrorAndSilenceATimeout) {
    const RubbleOptions options{.timeout_s = 0.05F};
    RubbleClient* client = rubble_connect_carried(&options, sizeof options);
    const auto error = [](int32_t result) {
        return std::string(result == -1 ? rubble_last_error() : "no error");
    };
    std::array<std::uint8_t, RUBBLE_MAX_DATAGRAM + 1> bytes{};
    EXPECT_THAT(error(rubble_put_datagram(client, bytes.data(), bytes.size())), testing::HasSubstr("1200"));
    EXPECT_THAT(error(rubble_take_datagram(client, bytes.data(), 100)), testing::HasSubstr("1200"));
    EXPECT_THAT(error(rubble_send(client, nullptr, "{}")), testing::HasSubstr("NULL"));
    EXPECT_THAT(error(rubble_send(client, "two words", nullptr)), testing::HasSubstr("name"));
    EXPECT_THAT(error(rubble_send(client, "buy", "[1]")), testing::HasSubstr("object"));
    EXPECT_EQ(rubble_put_datagram(client, bytes.data(), 50), 0);

    EXPECT_TRUE(eventually([&] { return rubble_poll(client) == RUBBLE_FAILED; }));
    EXPECT_THAT(error(rubble_send(client, "buy", nullptr)), testing::HasSubstr("closed"));
    rubble_close(client);
}

}  // namespace
}  // namespace rubble
