#include <gtest/gtest.h>

#include "tests/support/virtual_match.h"

namespace rubble {
namespace {

constexpr int stalactite_count = 500;

/// A ceiling with a row of stalactites, each of which the scenario cuts off in turn.
Scenario falling_stalactites() {
    TestLevel level = TestLevel(16 * stalactite_count, 128)
                          .solid({0, 0, 16 * stalactite_count, 8})
                          .solid({0, 64, 16 * stalactite_count, 64});
    level.settings.terrain.collapse = true;
    level.settings.terrain.crumble_size = 0;
    level.settings.terrain.max_pieces = 40;
    level.settings.debris.max_blocks = 100;
    std::vector<TimedCommand> cuts;
    for (int i = 0; i < stalactite_count; ++i) {
        level.terrain({16 * i + 7, 8, 2, 12}).terrain({16 * i + 2, 20, 12, 4 + i / 50});
        cuts.push_back({static_cast<Tick>(60 + i / 5), Carve{{16 * i + 8, 14}, 3}});
    }
    Scenario scenario = scenario_of(level);
    scenario.commands = std::move(cuts);
    return scenario;
}

void expect_servers_pieces(const VirtualMatch& match, const Client& client) {
    const World& world = match.simulation().world();
    EXPECT_TRUE(match.has_servers_ground(client));
    EXPECT_EQ(client.view().pieces, match.simulation().view().pieces);
    ASSERT_EQ(client.world().pieces().size(), 40U);
    for (const auto& piece : world.pieces()) EXPECT_TRUE(*client.world().piece(piece->id) == *piece);
    EXPECT_EQ(client.stats().repairs, 0U);
}

TEST(LateJoin, AfterFiveHundredCollapsesGivesTheSameGroundAndPiecesAsWatchingThemAll) {
    VirtualMatch match((Room(falling_stalactites())));
    const Client& watcher = match.join({.spectate = true}, "rtt=60,loss=10");
    match.run(5);
    EXPECT_GE(match.simulation().world().pieces().back()->id, BodyId{stalactite_count - 40});
    const Client& latecomer = match.join({.spectate = true});
    match.run(1);
    expect_servers_pieces(match, watcher);
    expect_servers_pieces(match, latecomer);
}

}  // namespace
}  // namespace rubble
