#include "tests/server/room/arenas.h"

namespace rubble {
namespace {

ClientOptions speaking_protocol(std::uint16_t version) {
    return {.connect = {.versions = {1, version}}, .name = "ann"};
}

Room ruled_room(const TestLevel& level, const std::string& rules) {
    Scenario scenario = scenario_of(level);
    scenario.setup.rules = Script{"rules.lua", rules};
    return Room(std::move(scenario));
}

TEST(ProtocolOneClient, PlaysBesideOneOfProtocolTwo) {
    VirtualMatch match(quarry_level());
    Client& old = match.join(speaking_protocol(1));
    Client& current = match.join({.name = "bob"});
    Fidget fidget(1);
    match.run(3, [&] { old.set_input(fidget.fight(old, 200, 800)); });
    old.set_input({});
    match.run(2);
    EXPECT_GT(match.simulation().view().edit_count, 0U);
    EXPECT_TRUE(match.has_servers_ground(old));
    EXPECT_TRUE(match.has_servers_ground(current));
    EXPECT_EQ(place_of(old.view(), "bob"), place_of(match.simulation().view(), "bob"));
    EXPECT_EQ(place_of(current.view(), "ann"), place_of(match.simulation().view(), "ann"));
}

TEST(ProtocolOneClient, IsToldToUpgradeWhereTheMatchNeedsMore) {
    TestLevel level = quarry_level();
    level.settings.terrain.collapse = true;
    VirtualMatch match(level);
    const DisconnectReason reason = match.join(speaking_protocol(1)).reason().value();
    EXPECT_EQ(reason.code, DisconnectCode::other_version);
    EXPECT_THAT(reason.text, testing::HasSubstr("upgrade"));
    EXPECT_EQ(match.join(speaking_protocol(2)).state(), ClientState::playing);
}

TEST(LiveInputs, GiveTheRulesTheirTargetWithoutACarve) {
    VirtualMatch match(ruled_room(quarry_level(), R"(
        function rubble.on_input(player, input) rubble.publish("at", input.target_x .. "," .. input.target_y) end)"));
    Client& client = match.join({});
    client.set_input({.fire = true, .target = {123, 45}});
    match.run(0.5);
    EXPECT_EQ(client.view().values.at("at"), PublishedValue("123,45"));
}

class UnderAFloodOfEdits : public testing::TestWithParam<std::tuple<int, std::string>> {};

TEST_P(UnderAFloodOfEdits, AClientJoinsWalksAndEndsWithTheServersGround) {
    const auto& [version, link] = GetParam();
    VirtualMatch match(ruled_room(quarry_level(), R"(
        local ticks = 0
        function rubble.on_tick()
            ticks = ticks + 1
            if ticks == 150 then rubble.message("still here") end
            if ticks > 200 then return end
            for i = 1, 750 do
                local x, y = math.random(0, 1023), math.random(400, 440)
                rubble.fill(x, y, 2)
                rubble.carve(x, y, 2)
            end
        end)"));
    match.run(0.2);
    Client& client = match.connect(speaking_protocol(version), link);
    ASSERT_TRUE(match.run_until([&] { return client.slot().has_value(); }, 2));
    const int start = place_of(client.view(), "ann").x;
    client.set_input({.move = 1});
    std::size_t messages = 0;
    const auto count_messages = [&] {
        messages += events_of_type(client.take_events(), EventType::message).size();
    };
    match.run(1, count_messages);
    EXPECT_GT(place_of(match.simulation().view(), "ann").x, start + 60);
    EXPECT_GT(match.simulation().view().edit_count, 1400 * match.simulation().tick());

    ASSERT_TRUE(match.run_until(
        [&] {
            count_messages();
            return match.simulation().tick() > 200 && match.has_servers_ground(client);
        },
        12));
    EXPECT_EQ(client.stats().reconnections, 0U);
    if (version == 1) return;
    EXPECT_EQ(client.generation(), 1U);
    EXPECT_EQ(messages, 1U);
}

INSTANTIATE_TEST_SUITE_P(Links, UnderAFloodOfEdits,
                         testing::Values(std::tuple(2, "rtt=40,bandwidth=2000"),
                                         std::tuple(1, "rtt=40,bandwidth=2000")));

}  // namespace
}  // namespace rubble
