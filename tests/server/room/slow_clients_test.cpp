#include "tests/server/room/arenas.h"

namespace rubble {
namespace {

Room ruled_room(const TestLevel& level, const std::string& rules) {
    Scenario scenario = scenario_of(level);
    scenario.setup.rules = Script{"rules.lua", rules};
    return Room(std::move(scenario));
}

TEST(LiveInputs, GiveTheRulesTheirTargetWithoutACarve) {
    VirtualMatch match(ruled_room(quarry_level(), R"(
        function rubble.on_input(player, input) rubble.publish("at", input.target_x .. "," .. input.target_y) end)"));
    Client& client = match.join({});
    client.set_input({.fire = true, .target = {123, 45}});
    match.run(0.5);
    EXPECT_EQ(client.view().values.at("at"), PublishedValue("123,45"));
}

TEST(UnderAFloodOfEdits, AClientJoinsWalksAndEndsWithTheServersGround) {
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
    Client& client = match.connect({.name = "ann"}, "rtt=40,bandwidth=2000");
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
    EXPECT_EQ(client.generation(), 1U);
    EXPECT_EQ(messages, 1U);
}

}  // namespace
}  // namespace rubble
