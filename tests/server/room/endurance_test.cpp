#include "tests/server/room/arenas.h"

namespace rubble {
namespace {

using Endurance = OverSeeds;
INSTANTIATE_TEST_SUITE_P(Seeds, Endurance, testing::Range(1, 7));

/// Whether the first client's keys move its character on the server, and it sees the server's ground.
bool still_plays(VirtualMatch& match) {
    Client& client = match.clients[0];
    const int before = place_of(match.simulation().view(), client.name()).x;
    client.set_input({.move = 1});
    match.room.submit(Carve{{900, 400}, 10 + static_cast<int>(match.simulation().view().edit_count % 90)});
    match.run(0.3);
    client.set_input({});
    match.run(1);
    return client.state() == ClientState::playing && match.has_servers_ground(client) &&
           place_of(match.simulation().view(), client.name()).x > before + 20;
}

std::size_t blocks_in(const View& view) {
    std::size_t blocks = 0;
    for (const BurstView& burst : view.bursts) blocks += burst.blocks.size();
    return blocks;
}

TEST_P(Endurance, AFiveSecondBlackoutIsSurvivedOnTheSameConnection) {
    TestLevel level = quarry_level();
    level.settings.debris.lifetime = 3;
    VirtualMatch match(level, GetParam());
    Client& client = match.join({}, distant_link);
    match.run(1);
    match.room.submit(Shatter{{2, 2, 28, 1}});
    match.run(0.75);
    ASSERT_EQ(blocks_in(client.view()), 28U * 36);
    match.set_link(0, std::string(distant_link) + ",blackout=5");
    match.run(4.9);
    ASSERT_EQ(blocks_in(match.simulation().view()), 0U) << "they end while nothing passes";
    match.run(1.1);
    EXPECT_TRUE(still_plays(match));
    EXPECT_EQ(client.stats().reconnections, 0U);
    EXPECT_EQ(blocks_in(client.view()), 0U) << "their end was not missed";
}

TEST_P(Endurance, AChangeOfPortIsSurvived) {
    VirtualMatch match(quarry_level(), GetParam());
    match.join({}, distant_link);
    match.network.change_port(0);
    match.run(1);
    EXPECT_TRUE(still_plays(match));
    EXPECT_EQ(match.room.members()[0].peer, match.network.endpoint_of(0));
}

TEST_P(Endurance, AThirtySecondOutageEndsWithTheSameCharacter) {
    VirtualMatch match(quarry_level(), GetParam());
    Client& client = match.join({.name = "a"}, distant_link);
    client.set_input({.move = -1});
    match.run(0.5);
    match.set_link(0, std::string(distant_link) + ",blackout=30");
    match.run(1);
    client.set_input({});
    const CharacterView waiting = *character_named(match.simulation().view(), "a");
    EXPECT_EQ(waiting.move, 0) << "missing input goes neutral";
    match.room.submit(Carve{{900, 300}, 40});
    match.run(20);
    EXPECT_EQ(client.state(), ClientState::reconnecting);
    EXPECT_FALSE(match.room.members()[0].connected);
    match.network.change_port(0);
    match.run(12);
    EXPECT_THAT(match.simulation().view().characters, testing::ElementsAre(waiting));
    EXPECT_EQ(client.stats().reconnections, 1U);
    EXPECT_TRUE(still_plays(match));
}

TEST_P(Endurance, DebrisMovesAgainAsSoonAsAnOutageOnACleanLinkEnds) {
    VirtualMatch match(storm_level(1), GetParam());
    Client& client = match.join({.spectate = true}, "rtt=200");
    match.run(2);
    match.room.submit(storm_command(1));
    match.run(0.5);
    match.set_link(0, "rtt=200,blackout=0.6");
    match.run(0.6);
    const std::vector<BurstView> frozen = client.view().bursts;
    // Less than the round trip that would show the gap among the acks, and the way back.
    EXPECT_TRUE(match.run_until([&] { return client.view().bursts != frozen; }, 0.25));
    EXPECT_TRUE(match.run_until([&] { return client.view().bursts == match.simulation().view().bursts; }, 6));
    EXPECT_EQ(blocks_in(client.view()), 1008U);
}

TEST_P(Endurance, AStormThroughA256KilobitLinkHoldsUpNeitherCharactersNorEdits) {
    TestLevel level = storm_level(5);
    level.level.spawns = {{{300, 630}}};
    VirtualMatch match(level, GetParam());
    Client& client = match.join({}, "rtt=100,bandwidth=256");
    match.run(1);
    match.room.submit(storm_command(5));
    Tick worst_lag = 0;
    std::size_t most_blocks = 0;
    match.run(2.5, [&] {
        worst_lag = std::max(worst_lag, match.simulation().tick() - client.view().tick);
        most_blocks = std::max(most_blocks, blocks_in(client.view()));
    });
    EXPECT_LT(worst_lag, 36U);
    EXPECT_EQ(blocks_in(match.simulation().view()), 5040U);
    EXPECT_EQ(most_blocks, 5040U) << "nothing is dropped for good";
    EXPECT_TRUE(still_plays(match));
}

TEST_P(Endurance, JunkAndReplayedDatagramsChangeNothingButCounters) {
    const auto play = [&](bool with_junk) {
        VirtualMatch match(quarry_level(), GetParam());
        Client& client = match.join({}, "rtt=50");
        std::deque<Datagram> heard;
        match.tap = [&](const Datagram& datagram) { heard.push_back(datagram); };
        Fidget player(GetParam());
        Random random(GetParam());
        match.run(3, [&] {
            client.set_input(player.fight(client, 100, 900));
            for (; with_junk && heard.size() > 20; heard.pop_front()) {
                Bytes bytes = heard.front().bytes;
                const int harm = random.integer(0, 3);
                if (harm == 0) bytes.resize(random.integer(0, static_cast<int>(bytes.size()) - 1));
                if (harm == 1) bytes[random.next() % bytes.size()] ^= 0x10;
                if (harm == 2)
                    std::ranges::generate(bytes, [&] { return static_cast<std::uint8_t>(random.next()); });
                Outbox answers;
                match.deliver({match.network.endpoint_of(0), bytes}, answers);
                client.receive(VirtualNetwork::server(), bytes, match.network.now());
            }
        });
        EXPECT_EQ(match.room.stats().drops.total() > 0, with_junk);
        EXPECT_EQ(client.stats().connection.drops.total() > 0, with_junk);
        return std::pair(match.simulation().hashes(), client.view());
    };
    EXPECT_TRUE(play(true) == play(false));
}

TEST(Timeout, FreesTheSlotOfAPlayerWhoNeverComesBack) {
    TestLevel level = quarry_level();
    level.settings.network.max_players = 1;
    VirtualMatch match(level);
    Client& lost = match.join({.name = "a"});
    match.set_link(0, "loss=100");
    match.run(30);
    EXPECT_EQ(match.join({.name = "b"}).reason()->code, DisconnectCode::full);
    match.run(6);
    EXPECT_EQ(lost.reason()->code, DisconnectCode::timed_out);
    match.join({.name = "c"});
    EXPECT_THAT(names_in(match.simulation().view()), testing::ElementsAre("c"));
}

TEST(Bandwidth, EightWalkingPlayersTakeAtMost48KilobitsASecondEach) {
    VirtualMatch match(quarry_level());
    std::vector<Fidget> players;
    for (int i = 0; i < 8; ++i) {
        match.join({}, "rtt=100");
        players.emplace_back(i);
    }
    const std::uint64_t before = match.network.traffic_to(0).bytes;
    match.run(5, [&] {
        for (int i = 0; i < 8; ++i) match.clients[i].set_input(players[i].walk(match.clients[i], 100, 900));
    });
    EXPECT_LE((match.network.traffic_to(0).bytes - before) * 8 / 5, 48'000U);
}

TEST(Bandwidth, ACrowdedStormIsSpreadOverBothTicksAndReachesEveryone) {
    TestLevel level = storm_level(1);
    level.settings.network.bandwidth = 10'000;
    VirtualMatch match(level);
    for (int i = 0; i < 8; ++i) match.join({.encoding = Encoding::plain});
    match.room.submit(storm_command(1));
    match.run(1);
    std::array<std::uint64_t, 2> bytes{};
    for (int tick = 0; tick < 20; ++tick) {
        const std::uint64_t before = match.room.stats().bytes_sent;
        match.tick();
        bytes[match.simulation().tick() % 2] += match.room.stats().bytes_sent - before;
    }
    EXPECT_GT(bytes[1], bytes[0] / 4);
    for (const Client& client : match.clients) EXPECT_EQ(client.view().bursts.size(), 28U);
}

TEST(Bandwidth, SnapshotsKeepToTheSettingAndEveryBlockStillArrives) {
    for (const Encoding encoding : {Encoding::packed, Encoding::plain}) {
        TestLevel level = storm_level(1);
        level.settings.debris.lifetime = 60;
        level.settings.network.bandwidth = 64;
        VirtualMatch match(level);
        Client& client = match.join({.encoding = encoding}, "rtt=100");
        match.room.submit(storm_command(1));
        match.run(1);
        const std::uint64_t before = match.network.traffic_to(0).bytes;
        match.run(3);
        EXPECT_LE((match.network.traffic_to(0).bytes - before) * 8 / 3, 64'000 * 1.1);
        EXPECT_TRUE(
            match.run_until([&] { return client.view().bursts == match.simulation().view().bursts; }, 15));
    }
}

}  // namespace
}  // namespace rubble
