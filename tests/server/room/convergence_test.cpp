#include <set>

#include "server/tools/verifier.h"
#include "tests/server/room/arenas.h"
#include "tests/support/process.h"

namespace rubble {
namespace {

using Convergence = OverSeeds;
INSTANTIATE_TEST_SUITE_P(Seeds, Convergence, testing::Range(1, 13));

void let_all_fight(VirtualMatch& match, double seconds, std::uint64_t seed) {
    std::vector<Fidget> players;
    for (std::size_t i = 0; i < match.clients.size(); ++i) players.emplace_back(seed * 100 + i);
    match.run(seconds, [&] {
        for (std::size_t i = 0; i < players.size(); ++i) {
            match.clients[i].set_input(players[i].fight(match.clients[i], 100, 900));
        }
    });
    for (Client& client : match.clients) client.set_input({});
}

void carve_at_random(VirtualMatch& match, int count, Random& random) {
    const Rect bounds = match.simulation().setup().level->bounds;
    for (int i = 0; i < count; ++i) {
        const int x = random.integer(0, bounds.width);
        const int y = random.integer(0, bounds.height);
        match.room.submit(Carve{{x, y}, random.integer(4, 24)});
        if (i % 500 == 499) match.tick();
    }
    match.tick();
}

TEST_P(Convergence, EightPlayersOnATerribleLinkHaveTheGroundWithinTwoSecondsAndTheRecordingVerifies) {
    const TemporaryFolder folder;
    {
        VirtualMatch match(Room(scenario_of(quarry_level()), recording_to(folder / "match.rubble")),
                           GetParam());
        for (int i = 0; i < 8; ++i) match.connect({}, terrible_link);
        ASSERT_TRUE(match.run_until([&] { return match.simulation().view().characters.size() == 8; }, 15));
        let_all_fight(match, 5, GetParam());

        // Shots are still in the air, so the time is counted from whichever edit turns out to be the last.
        Tick last_edit = match.simulation().tick();
        while (match.simulation().tick() < last_edit + ticks_in(2)) {
            match.tick();
            if (!match.simulation().edits().empty()) last_edit = match.simulation().tick();
        }
        EXPECT_GT(match.simulation().view().edit_count, 20U);
        EXPECT_LT(match.simulation().world().breakable_tiles(), 28);
        for (const Client& client : match.clients) EXPECT_TRUE(match.has_servers_ground(client));
        EXPECT_EQ(match.room.stats().repairs, 0U);
    }
    EXPECT_EQ(verify_recording(RecordingFile(folder / "match.rubble")).answer, Answer::matched);
}

TEST_P(Convergence, EventsArriveOnceAndInOrder) {
    VirtualMatch match(quarry_level(), GetParam());
    Client& client = match.join({.spectate = true}, std::string(terrible_link) + ",reorder=10");
    std::vector<Event> happened;
    Random random(GetParam());
    for (int i = 0; i < 180; ++i) {
        const Pixel place{random.integer(300, 400), 250};
        match.room.submit(random.chance(0.5) ? Command(Carve{place, 30}) : Command(Fill{place, 25}));
        match.tick();
        std::ranges::copy(match.simulation().events(), std::back_inserter(happened));
    }
    match.run(2);
    EXPECT_GT(happened.size(), 50U);
    EXPECT_EQ(client.take_events(), happened);
    EXPECT_TRUE(match.has_servers_ground(client));
    EXPECT_EQ(client.stats().repairs, 0U);
}

TEST_P(Convergence, BodiesAreOnlyEverDrawnOnTheGroundOfTheirOwnTick) {
    VirtualMatch match(quarry_level(), GetParam());
    Client& client = match.join({.spectate = true}, terrible_link);
    std::map<std::uint32_t, std::uint64_t> ground_by_edits{
        {0, match.simulation().world().terrain_checksum()}};
    std::map<Tick, std::uint32_t> edits_by_tick;
    Random random(GetParam());
    for (int i = 0; i < 200; ++i) {
        // At times more than a snapshot can carry a copy of.
        carve_at_random(match, i % 40 == 0 ? 30 : 1, random);
        const View& truth = match.simulation().view();
        ground_by_edits[truth.edit_count] = match.simulation().world().terrain_checksum();
        edits_by_tick[truth.tick] = truth.edit_count;
        EXPECT_EQ(client.world().terrain_checksum(), ground_by_edits.at(client.view().edit_count));
        EXPECT_LE(client.view().edit_count, edits_by_tick[client.view().tick]);
    }
    EXPECT_GT(client.view().edit_count, 100U);
}

TEST_P(Convergence, EveryClientEndsWithExactlyTheLastTick) {
    Scenario scenario = scenario_of(quarry_level());
    scenario.ticks = 421;
    scenario.commands = {{400, Shatter{{2, 2, 28, 1}}}};
    VirtualMatch match(Room(scenario), GetParam());
    match.connect({}, terrible_link);
    match.connect({.encoding = Encoding::plain}, terrible_link);
    match.connect({.spectate = true}, terrible_link);
    let_all_fight(match, 7, GetParam());
    const auto all_over = [&] {
        return match.room.finished() && std::ranges::all_of(match.clients, &Client::finished);
    };
    ASSERT_TRUE(match.run_until(all_over, 8));
    EXPECT_EQ(match.simulation().tick(), 421U);
    for (const Client& client : match.clients) {
        EXPECT_EQ(client.reason()->code, DisconnectCode::match_ended);
        EXPECT_EQ(client.final_hash(), match.simulation().hashes().whole());
        EXPECT_TRUE(client.view() == match.simulation().view());
        EXPECT_TRUE(match.has_servers_ground(client));
    }
}

TEST_P(Convergence, AWrongChunkAndAWrongTileAreFoundAndMendedWhileEditsGoOn) {
    VirtualMatch match(quarry_level(), GetParam());
    Client& client = match.join({.spectate = true}, distant_link);
    auto& world = const_cast<World&>(client.latest_world());
    world.set_terrain_chunk(100, Chunk{0x55});
    world.apply({EditKind::break_tile, {5, 2}});
    Random random(GetParam());
    for (int i = 0; i < 240; ++i) carve_at_random(match, 1, random);
    match.run(1);
    EXPECT_TRUE(match.has_servers_ground(client));
    EXPECT_EQ(client.stats().repairs, 1U);
    EXPECT_EQ(match.room.stats().repairs, 1U);
}

TEST(LateJoin, GetsTheExactTerrainInADownloadThatDoesNotGrowWithTheMatch) {
    TestLevel level(4096, 2048);
    level.terrain({0, 0, 4096, 2048});
    VirtualMatch match(level);
    const auto download_bytes = [&](std::string_view link) {
        Client& client = match.join({.spectate = true}, link);
        EXPECT_TRUE(match.has_servers_ground(client));
        const std::uint64_t bytes = match.network.traffic_to(match.clients.size() - 1).bytes;
        client.leave();
        return bytes;
    };
    Random random(1);
    carve_at_random(match, 10'000, random);
    const std::uint64_t first = download_bytes("");
    download_bytes(terrible_link);
    EXPECT_LT(first, 4096 * 2048 / 8 / 2) << "half of the terrain's raw bits";

    for (int i = 0; i < 5'000; ++i) {
        match.room.submit(Fill{{100, 100}, 10});
        match.room.submit(Carve{{100, 100}, 10});
        if (i % 10 == 0) match.tick();
    }
    match.tick();
    EXPECT_GT(match.simulation().view().edit_count, 18'000U);
    EXPECT_LT(download_bytes(""), first * 1.05);
}

TEST(LateJoin, ShowsItsProgressWhileTheMatchGoesOn) {
    TestLevel level(2048, 1024);
    level.terrain({0, 0, 2048, 1024});
    VirtualMatch match(level);
    Random random(1);
    carve_at_random(match, 2'000, random);
    Client& client = match.connect({.spectate = true}, "rtt=100,bandwidth=512");
    std::set<std::size_t> steps;
    while (client.state() != ClientState::playing && match.simulation().tick() < 1200) {
        carve_at_random(match, 1, random);
        if (client.state() == ClientState::loading) steps.insert(client.download().received_bytes);
        EXPECT_LE(client.download().received_bytes, client.download().total_bytes);
    }
    EXPECT_GT(steps.size(), 20U);
    match.run(1);
    EXPECT_TRUE(match.has_servers_ground(client));
}

TEST(Picture, ChangedRectanglesCoverEveryChangedPixel) {
    VirtualMatch match(quarry_level());
    Client& client = match.join({.spectate = true});
    Mask copy = client.world().terrain();
    Random random(1);
    carve_at_random(match, 600, random);
    match.run(1);
    const std::vector<Rect> changes = client.take_changes();
    for (const Rect rect : changes) {
        copy.fill(rect, false);
        copy.stamp(client.world().terrain(), {}, rect);
    }
    EXPECT_LE(changes.size(), 256U);
    EXPECT_TRUE(copy == match.simulation().world().terrain());
}

}  // namespace
}  // namespace rubble
