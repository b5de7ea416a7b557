#include "tests/server/room/arenas.h"
#include "tests/support/furniture.h"

namespace rubble {
namespace {

/// A closed room, whose floor is at y = 300.
TestLevel gym_level() {
    TestLevel level = TestLevel(240, 320).solid({0, 300, 240, 20}).solid({0, 0, 240, 20});
    level.solid({0, 0, 20, 300}).solid({220, 0, 20, 300}).level.spawns = {{{120, 280}}};
    return level;
}

class ExactPrediction : public OverSeeds {
protected:
    /// Presses keys at random for 20 s at a round trip of 150 ms, and expects no correction. Gives each of
    /// the server's states.
    static std::vector<MoveState> romp(const TestLevel& level, const std::string& on_spawn = "") {
        Scenario scenario = scenario_of(level);
        scenario.setup.rules = Script{"gym.lua", "function rubble.on_spawn(player) " + on_spawn + " end"};
        VirtualMatch match(Room(std::move(scenario)), GetParam());
        Client& client = match.join({.name = "a"}, "rtt=150");
        match.run(2);
        const auto before = client.stats();
        Random random(GetParam());
        Input input;
        std::vector<MoveState> states;
        match.run(20, [&] {
            if (random.chance(0.05)) input.move = static_cast<std::int8_t>(random.integer(-1, 1));
            if (random.chance(0.05)) input.climb = static_cast<std::int8_t>(random.integer(-1, 1));
            input.jump = random.chance(0.02);
            client.set_input(input);
            states.push_back(match.simulation().view().characters.at(0).state);
        });
        EXPECT_GT(client.stats().predicted_ticks - before.predicted_ticks, 1150U);
        EXPECT_EQ(client.stats().corrected_ticks, before.corrected_ticks);
        return states;
    }
};

INSTANTIATE_TEST_SUITE_P(Seeds, ExactPrediction, testing::Range(1, 4));

/// How many ticks take a character from one state to the next in a certain way.
int count_steps(const std::vector<MoveState>& states,
                const std::function<bool(const MoveState&, const MoveState&)>& is_such) {
    int count = 0;
    for (std::size_t i = 1; i < states.size(); ++i) count += is_such(states[i - 1], states[i]) ? 1 : 0;
    return count;
}

TEST_P(ExactPrediction, OnOneWayPlatforms) {
    TestLevel level = gym_level();
    for (int y = 100; y < 300; y += 40) add_platform(level, {20, y, 200, 6});
    const std::vector<MoveState> states = romp(level);
    const auto lands = [](const MoveState& from, const MoveState& to) {
        return !from.grounded && to.grounded && to.centre.y < 280;
    };
    const auto drops = [](const MoveState& from, const MoveState& to) {
        return from.grounded && to.centre.y > from.centre.y;
    };
    EXPECT_GT(count_steps(states, lands), 0);
    EXPECT_GT(count_steps(states, drops), 0);
}

TEST_P(ExactPrediction, InZonesThatTheRulesAdded) {
    const std::vector<MoveState> states =
        romp(gym_level(),
             "rubble.add_zone{x = 20, y = 150.5, width = 200, height = 150, buoyancy = 1.7, drag = 3} "
             "rubble.add_zone{x = 20, y = 60, width = 40, height = 100, climb = true}");
    const auto floats = [](const MoveState& from, const MoveState& to) {
        return !from.grounded && std::abs(to.centre.y - 150) < 20;
    };
    EXPECT_GT(count_steps(states, floats), 100);
}

TEST_P(ExactPrediction, OnLadders) {
    TestLevel level = gym_level();
    for (const int x : {20, 100, 180}) add_zone(level, {x, 120, 40, 180}).climb = true;
    const auto climbs = [](const MoveState& from, const MoveState& to) {
        return from.velocity.y == 0 && to.velocity.y == 0 && to.centre.y < from.centre.y;
    };
    EXPECT_GT(count_steps(romp(level), climbs), 20);
}

TEST_P(ExactPrediction, InWater) {
    TestLevel level = gym_level();
    add_water(level, {20, 200, 200, 100});
    const std::vector<MoveState> states = romp(level);
    EXPECT_GT(std::ranges::count_if(states, [](const MoveState& at) { return at.centre.y > 215; }), 20);
    EXPECT_GT(std::ranges::count_if(states, [](const MoveState& at) { return at.centre.y < 185; }), 20);
}

TEST_P(ExactPrediction, OnARope) {
    const auto swings = [](const MoveState& from, const MoveState& to) {
        return to.rope.length != 0 && !to.grounded && to.centre.x != from.centre.x;
    };
    const auto climbs = [](const MoveState& from, const MoveState& to) {
        return to.rope.length < from.rope.length;
    };
    const std::vector<MoveState> states =
        romp(gym_level(), "rubble.move(player, 60, 150) rubble.rope(player, 120, 19)");
    EXPECT_GT(count_steps(states, swings), 200);
    EXPECT_GT(count_steps(states, climbs), 20);
}

TEST_P(ExactPrediction, WithItsOwnSizePaceAndGravity) {
    // Only a character that has shrunk fits under the beams.
    const TestLevel level = gym_level().solid({20, 270, 85, 18}).solid({135, 270, 85, 18});
    const std::vector<MoveState> states =
        romp(level,
             "rubble.tune(player, {width = 6, height = 10, walk_speed = 250, jump_speed = 100, "
             "gravity_scale = 0.7})");
    const auto runs_under_a_beam = [](const MoveState& from, const MoveState& to) {
        return to.centre.y > 288 && std::abs(to.centre.x - 120) > 20 &&
               std::abs(to.centre.x - from.centre.x) >= 4;
    };
    EXPECT_GT(count_steps(states, runs_under_a_beam), 20);
}

}  // namespace
}  // namespace rubble
