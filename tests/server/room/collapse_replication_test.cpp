#include <gtest/gtest.h>

#include "tests/support/furniture.h"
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
    EXPECT_GE(match.simulation().world().pieces().back()->id, EntityId{stalactite_count - 40});
    const Client& latecomer = match.join({.spectate = true});
    match.run(1);
    expect_servers_pieces(match, watcher);
    expect_servers_pieces(match, latecomer);
}

/// Two tiles are cracked and one of them falls. Of the level's two ropes one breaks, and the rules tie a
/// third.
Scenario cracks_and_ropes() {
    TestLevel level = TestLevel(640, 448).solid({0, 384, 640, 64}).tiles({3, 11, 1, 1}).tiles({6, 10, 1, 2});
    level.settings.terrain.collapse = true;
    level.settings.debris.impulse = 0;
    level.level.tile_kinds[0].material = add_material(level, {.health = 30});
    for (const int x : {400, 500}) {
        const auto crate = static_cast<std::uint32_t>(level.level.props.size());
        level.terrain({x - 5, 90, 10, 11}).prop({x - 16, 184, 32, 32});
        level.level.joints.push_back({.kind = JointKind::rope,
                                      .a = {JointHolder::prop, crate, to_vec({x, 200})},
                                      .b = {JointHolder::ground, 0, to_vec({x, 100}), {x, 100}},
                                      .length_px = 100});
    }
    Scenario scenario = scenario_of(level);
    scenario.setup.rules = Script{"rope.lua", R"(
        function rubble.on_start() rubble.join("rope", rubble.spawn("crate", 300, 200), nil, 300, 50) end)"};
    const WeaponIndex bullet = weapon_named(level.settings.weapons, "bullet");
    scenario.commands = {{1, Shoot{{60, 370}, {900, 0}, bullet}},
                         {1, Shoot{{160, 336}, {900, 0}, bullet}},
                         {20, Shatter{{6, 11, 1, 1}}},
                         {20, Carve{{400, 100}, 3}}};
    return scenario;
}

TEST(LateJoin, GivesCracksInTheGroundAndInPiecesAndTheJointsThatAreLeft) {
    VirtualMatch match((Room(cracks_and_ropes())));
    match.run(4);
    const Client& latecomer = match.join({.spectate = true}, "rtt=60,loss=10");
    match.run(1);
    EXPECT_EQ(latecomer.world().tile_damage({2, {3, 11}}), 10);
    ASSERT_EQ(latecomer.world().pieces().size(), 1U);
    EXPECT_EQ(latecomer.world().pieces()[0]->tiles.at(0).damage, 10);
    const std::vector<JointView>& joints = latecomer.view().joints;
    ASSERT_EQ(joints.size(), 2U);
    EXPECT_EQ(std::pair(joints[0].definition, joints[1].definition), std::pair(1, -1));
    EXPECT_EQ(joints, match.simulation().view().joints);
    EXPECT_EQ(latecomer.stats().repairs, 0U);
}

TEST(Load, AClientIsWarnedAndRidesALedgeDownOnThreeEdits) {
    TestLevel level = TestLevel(640, 448).solid({0, 384, 640, 64}).terrain({0, 300, 100, 84});
    level.terrain({100, 300, 300, 16}).terrain({392, 316, 8, 68});
    level.level.spawns = {{{250, 280}}};
    level.settings.terrain.collapse = level.settings.terrain.stress = true;
    Scenario scenario = scenario_of(level);
    scenario.commands = {{120, Carve{{396, 350}, 40}}};
    VirtualMatch match((Room(scenario)));
    Client& player = match.join({.name = "ann"}, "rtt=100,loss=5");
    ASSERT_TRUE(match.run_until([&] { return match.simulation().tick() >= 170; }, 3));
    EXPECT_EQ(std::ranges::count(player.take_events(), EventType::strained, &Event::type), 1);
    EXPECT_TRUE(player.world().pieces().empty());
    match.run(4);
    EXPECT_EQ(player.view().edit_count, 3U);
    EXPECT_EQ(player.world().pieces().size(), 1U);
    EXPECT_TRUE(match.has_servers_ground(player));
    EXPECT_GT(player.view().characters.at(0).state.centre.y, 340);
    EXPECT_EQ(player.view().characters.at(0).state, match.simulation().view().characters.at(0).state);
    EXPECT_EQ(player.stats().repairs, 0U);
}

TEST(SettledGround, IsPredictedAgainstByWhoeverSawItSettleAndByALateJoiner) {
    TestLevel level = TestLevel(640, 448).solid({0, 384, 640, 64}).tiles({9, 9, 2, 1});
    level.terrain({400, 370, 60, 4}).terrain({428, 374, 4, 10});
    level.level.spawns = {{{200, 370}}};
    level.settings.terrain.collapse = true;
    level.settings.terrain.crumble_size = 0;
    level.settings.terrain.settle = 0.3;
    level.settings.debris.settle = true;
    level.settings.debris.impulse = 60;
    level.settings.debris.lifetime = 0.5;
    Scenario scenario = scenario_of(level);
    scenario.commands = {{60, Shatter{{9, 9, 2, 1}}}, {60, Carve{{430, 381}, 7}}};
    VirtualMatch match((Room(scenario)));
    Client& watcher = match.join({.name = "ann"}, "rtt=100");
    match.run(5);
    ASSERT_TRUE(watcher.view().pieces.empty() && watcher.view().bursts.empty());
    for (Client* client : {&watcher, &match.join({.name = "bob"}, "rtt=100")}) {
        match.run(1);
        const std::uint64_t corrected = client->stats().corrected_ticks;
        int highest = 384;
        client->set_input({.move = 1});
        match.run(2.5, [&] {
            highest = std::min(highest, character_named(client->view(), client->name())->state.centre.y);
        });
        client->set_input({});
        EXPECT_GT(character_named(client->view(), client->name())->state.centre.x, 470);
        EXPECT_LT(highest, 365);
        EXPECT_EQ(client->stats().corrected_ticks, corrected);
        EXPECT_TRUE(match.has_servers_ground(*client));
    }
}

}  // namespace
}  // namespace rubble
