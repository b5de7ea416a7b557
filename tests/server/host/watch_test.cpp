#include "server/host/levels/level_watcher.h"
#include "tests/server/host/running_server.h"

namespace rubble {

namespace {

/// A room that nothing ticks, and a watcher that looks when it is told to.
struct Watch : testing::Test {
    static ServerConfig config_for(const std::string& level) {
        OptionValues values({{"level", {level}}, {"set", {"network.max_players=3"}}}, {});
        return load_config(values, {});
    }

    Watch() { server.rooms.open_planned(); }

    /// How many matches the first room has had.
    std::uint64_t matches() {
        for (int look = 0; look < 3; ++look) watcher.look();
        return server.rooms.find("")->status().stats.matches;
    }

    TemporaryFolder folder;
    std::string module = folder.write("part.lua", "return 1");
    ServerConfig config = config_for(write_game(folder, "game", "require('part')"));
    SharedState server{config, {}, [](const auto& room) { room->on_wake([] {}); }};
    LevelWatcher watcher{server};
};

}  // namespace

TEST_F(Watch, EachSaveOfAFileThatTheLevelReadsStartsOneMatch) {
    folder.write("notes.txt", "no part of the level");
    EXPECT_EQ(matches(), 1U);
    folder.write("part.lua", "return 22");
    EXPECT_EQ(matches(), 2U);
    std::filesystem::rename(folder.write("draft", "-- as many editors save"), folder / "game.lua");
    EXPECT_EQ(matches(), 3U);
    folder.write("game.toml", flat_scenario(640));
    EXPECT_EQ(matches(), 4U);
    EXPECT_EQ(server.rooms.find("")->level()->bounds.width, 640);
    EXPECT_EQ(server.rooms.find("")->status().max_players, 3) << "--set still holds";
}

TEST_F(Watch, WaitsForTheWritingToEnd) {
    for (const char* part : {"", "return", "return 333"}) {
        folder.write("part.lua", part);
        watcher.look();
    }
    EXPECT_EQ(server.rooms.find("")->status().stats.matches, 1U);
    EXPECT_EQ(matches(), 2U);
}

TEST_F(Watch, AnErrorKeepsTheOldMatchUntilItIsMended) {
    for (const char* rules : {"function (", "error('at once')",
                              "function rubble.on_tick() error('later') end", "require('absent')"}) {
        folder.write("game.lua", rules);
        EXPECT_EQ(matches(), 1U) << rules;
    }
    folder.write("absent.lua", "");
    EXPECT_EQ(matches(), 2U);
    folder.write("game.toml", "rules = 'new.lua'\n" + flat_scenario());
    EXPECT_EQ(matches(), 2U);
    folder.write("new.lua", "");
    EXPECT_EQ(matches(), 3U);
}

TEST_F(Watch, FollowsARoomToItsNextLevel) {
    write_game(folder, "other", "");
    RoomDirectory::change_level(*server.rooms.find(""), server.levels.load("other"));
    folder.write("game.lua", "-- no longer played");
    EXPECT_EQ(matches(), 2U);
    folder.write("other.lua", "-- played");
    EXPECT_EQ(matches(), 3U);
}

TEST(WatchingServer, KeepsItsPlayersAndTriesTheNewRulesWithThem) {
    const TemporaryFolder folder;
    RunningServer server({"--watch", "--room", "main=" + write_game(folder, "game", "")});
    const auto player = server.join({"--name", "ann"});
    folder.write("game.lua", "function rubble.on_join(player) error('no room for ' .. player) end");
    server.process.wait_for("no room for ann");
    server.process.wait_for("the old match goes on");
    EXPECT_EQ(server.status()["rooms"][0]["matches"], 1);
    folder.write("game.lua", "function rubble.on_join(player) rubble.log('welcome back, ' .. player) end");
    server.process.wait_for("rules: welcome back, ann");
    EXPECT_TRUE(player->running());
}

}  // namespace rubble
