#include <utility>

#include <gtest/gtest.h>

#include "common/bot/bot.h"
#include "server/content/scenario.h"
#include "server/sim/simulation.h"

namespace rubble {
namespace {

MatchSetup example_setup(const std::string& example) {
    MatchSetup setup = load_scenario(RUBBLE_SOURCE_DIR "/examples/" + example).setup;
    setup.seed = 1;
    return setup;
}

struct ExampleGame {
    ExampleGame(MatchSetup setup, int count, int first_seed = 0) : simulation(std::move(setup)) {
        for (int i = 0; i < count; ++i) {
            bots.emplace_back(first_seed + i);
            commands.emplace_back(Join{std::to_string(i)});
        }
    }

    const View& step() {
        simulation.step(std::exchange(commands, {}));
        const View& view = simulation.view();
        for (const CharacterView& self : view.characters) {
            Bot& bot = bots.at(self.slot);
            for (const Event& event : simulation.events()) {
                EXPECT_NE(event.type, EventType::script_error) << event.text;
                if (const auto answer = bot.answer(event, self.name))
                    commands.emplace_back(PlayerCommand{self.name, answer->name, answer->args});
            }
            commands.emplace_back(SetInput{
                self.name, bot.play(simulation.world(), simulation.setup().settings, view, self.slot)});
        }
        return view;
    }

    Simulation simulation;
    std::vector<Bot> bots;
    std::vector<Command> commands;
};

TEST(Bots, CaptureAFlagOnEachMap) {
    for (const char* example : {"flags/flags.toml", "flags/gorge.toml"}) {
        ExampleGame match(example_setup(example), 4);
        while (match.step().round.team_scores == std::vector{0, 0})
            ASSERT_LT(match.simulation.tick(), ticks_in(240)) << example;
    }
}

TEST(Bots, CrossTheSiegeAndClimbItsScaffoldAlsoWithTheTowerLyingInTheMoat) {
    // --gtest_shuffle --gtest_repeat=N tries other seeds.
    const int seed = testing::GTEST_FLAG(shuffle) ? testing::UnitTest::GetInstance()->random_seed() : 0;
    const std::string order = R"(function rubble.on_join(bot)
        rubble.move(bot, 90, 500) rubble.set(bot, "goal_x", 1170) rubble.set(bot, "goal_y", 370) end )";
    for (const char* felling : {"", R"(function rubble.on_tick(tick) if tick == 2 then
        rubble.carve(892, 545, 30) rubble.carve(892, 505, 30) rubble.carve(988, 520, 26) end end)"}) {
        MatchSetup setup = example_setup("siege/siege.toml");
        setup.rules = Script{"order.lua", order + felling};
        ExampleGame match(std::move(setup), 1, seed);
        while (length(to_vec(match.step().characters.at(0).state.centre) - Vec2{1170, 370}) > 16)
            ASSERT_LT(match.simulation.tick(), ticks_in(90)) << felling;
    }
}

}  // namespace
}  // namespace rubble
