#include "common/bot/bot.h"

#include <map>
#include <utility>

#include <gtest/gtest.h>

#include "common/bot/aiming.h"
#include "server/sim/simulation.h"
#include "tests/support/scenes.h"

namespace rubble {
namespace {

struct BotMatch {
    BotMatch(const TestLevel& level, const std::vector<Pixel>& starts, std::uint64_t seed = 1)
        : simulation(level.setup()) {
        for (const Pixel start : starts) {
            commands.emplace_back(Join{std::to_string(bots.size()), start});
            bots.emplace_back(seed * 100 + bots.size());
        }
        held.resize(bots.size());
    }

    BotMatch& play(int seconds) {
        for (int tick = 0; tick < seconds * ticks_per_second; ++tick) {
            simulation.step(std::exchange(commands, {}));
            for (const Event& event : simulation.events()) ++events[event.type];
            for (std::size_t slot = 0; slot < bots.size(); ++slot) steer(static_cast<Slot>(slot));
        }
        return *this;
    }

    void steer(Slot slot) {
        const View& view = simulation.view();
        const Input input = bots[slot].play(simulation.world(), simulation.setup().settings, view, slot);
        if (view.characters[slot].state.support == 1) ++ticks_on_first_body;
        rightmost = std::max(rightmost, view.characters[slot].state.centre.x);
        if (std::exchange(held[slot], input) == input) return;
        commands.emplace_back(SetInput{std::to_string(slot), input});
        ++input_changes;
    }

    Simulation simulation;
    std::vector<Bot> bots;
    std::vector<Input> held;
    std::vector<Command> commands;
    std::map<EventType, int> events;
    int input_changes = 0;
    int ticks_on_first_body = 0;
    int rightmost = 0;
};

TestLevel playground() {
    TestLevel level(800, 480);
    level.terrain({0, 320, 800, 160}).tiles({20, 8, 2, 2}).seesaw({280, 285, 200, 10});
    return level;
}

TEST(Bot, ThreeOfThemCarveShootTilesFightAndRide) {
    BotMatch match(playground(), {{100, 300}, {240, 300}, {560, 300}});
    match.play(40);
    EXPECT_GT(match.events[EventType::carved], 0);
    EXPECT_GT(match.events[EventType::tile_broken], 0);
    EXPECT_GT(match.events[EventType::hit], 10);
    EXPECT_GT(match.ticks_on_first_body, 60);
}

TEST(Bot, HoldsItsControlsAsAPersonWould) {
    EXPECT_LT(BotMatch(playground(), {{100, 300}, {560, 300}}).play(20).input_changes, 2 * 20 * 5);
}

TEST(Bot, TheSeedFixesItsPlay) {
    const auto outcome = [](std::uint64_t seed) {
        return BotMatch(playground(), {{100, 300}, {560, 300}}, seed).play(5).simulation.hashes();
    };
    EXPECT_EQ(outcome(1), outcome(1));
    EXPECT_NE(outcome(1), outcome(2));
}

TEST(Bot, JumpsAGapButNeverFallsOffTheWorld) {
    for (std::uint64_t seed = 1; seed <= 4; ++seed) {
        BotMatch match(TestLevel(1000, 400).solid({200, 300, 200, 20}).solid({445, 300, 200, 20}),
                       {{250, 280}}, seed);
        match.play(60);
        EXPECT_EQ(match.events[EventType::out_of_bounds], 0) << seed;
        EXPECT_GT(match.rightmost, 445) << seed;
    }
}

TEST(Bot, DigsOrShootsThroughAWallThatItCannotJump) {
    const auto corridor = [] { return TestLevel(900, 400).solid({0, 320, 900, 80}); };
    EXPECT_GT(BotMatch(corridor().terrain({192, 0, 96, 320}), {{100, 300}}).play(40).rightmost, 300);
    TestLevel walled = corridor().tiles({6, 0, 2, 10});
    EXPECT_GT(BotMatch(walled, {{100, 300}}).play(60).rightmost, 300);
}

TEST(Bot, GetsOutOfADeepHoleWithWhateverItHas) {
    for (const std::string_view tool : {"click", "builder", "drill", "builder in rock"}) {
        for (const int width : {14, 60, 150}) {
            TestLevel level(900, 500);
            Mask& ground = tool.ends_with("rock") ? level.level.solid : level.level.terrain;
            ground.fill({0, 200, 900, 300}, true);
            ground.fill({400, 200, width, 200}, false);
            level.solid({0, 490, 900, 10});
            if (tool != "click") level.settings.terrain.click_radius = 0;
            for (Weapon& weapon : level.settings.weapons) weapon.selectable = tool.starts_with(weapon.name);
            BotMatch match(level, {{407, 390}});
            const auto depth = [&] { return match.simulation.view().characters[0].state.centre.y - 200; };
            int seconds = 1;
            while (seconds < 30 && (match.play(1), depth() > 0)) ++seconds;
            EXPECT_LT(seconds, 30) << tool << ' ' << width;
        }
    }
}

TEST(Bot, KillsAnEnemy) {
    TestLevel level(600, 400);
    level.solid({0, 320, 600, 80}).prop({400, 290, 30, 30}, PropClass::enemy).weight = 50;
    EXPECT_GT(BotMatch(level, {{100, 300}}).play(40).events[EventType::death], 0);
}

TEST(Bot, IsIdleWithoutACharacter) {
    const Simulation simulation(playground().setup());
    EXPECT_EQ(Bot(1).play(simulation.world(), simulation.setup().settings, simulation.view(), 3), Input{});
}

TEST(Aiming, BothArcsPassThroughTheMarkInGravityAndWind) {
    const Vec2 offset{300, -40};
    const Vec2 acceleration{-90, 490};
    const std::vector<Vec2> velocities = firing_solutions(offset, 560, acceleration);
    ASSERT_EQ(velocities.size(), 2U);
    for (const Vec2 velocity : velocities) {
        EXPECT_NEAR(length(velocity), 560, 0.1);
        float nearest_px = 1e9;
        for (int ms = 0; ms < 4000; ++ms) {
            const float seconds = static_cast<float>(ms) / 1000;
            nearest_px =
                std::min(nearest_px, length((velocity + acceleration * (seconds / 2)) * seconds - offset));
        }
        EXPECT_LT(nearest_px, 0.5);
    }
}

TEST(Aiming, AMarkOutOfRangeHasNoSolutionAndAStraightShotHasOne) {
    EXPECT_TRUE(firing_solutions({3000, 0}, 400, {0, 980}).empty());
    EXPECT_TRUE(firing_solutions({100, 0}, 0, {}).empty());
    EXPECT_EQ(firing_solutions({0, 100}, 400, {}), std::vector({Vec2{0, 400}}));
}

}  // namespace
}  // namespace rubble
