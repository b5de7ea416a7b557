#include <set>
#include <utility>

#include <fmt/core.h>
#include <gtest/gtest.h>

#include "common/bot/bot.h"
#include "server/sim/simulation.h"
#include "tests/support/furniture.h"

namespace rubble {
namespace {

/// One bot, whom the rules send somewhere, or nowhere.
struct OrderedBot {
    static MatchSetup setup_with(const TestLevel& level, const std::string& on_join) {
        MatchSetup setup = level.setup();
        setup.rules = Script{"rules.lua", "function rubble.on_join(p) " + on_join + " end"};
        return setup;
    }

    OrderedBot(const TestLevel& level, Pixel start, const std::string& on_join)
        : simulation(setup_with(level, on_join)), commands{Join{"bot", start}} {}

    const CharacterView& step() {
        simulation.step(std::exchange(commands, {}));
        for (const Event& event : simulation.events()) {
            EXPECT_NE(event.type, EventType::script_error) << event.text;
            EXPECT_NE(event.type, EventType::out_of_bounds);
        }
        input = bot.play(simulation.world(), simulation.setup().settings, simulation.view(), 0);
        commands.emplace_back(SetInput{"bot", input});
        return simulation.view().characters[0];
    }

    bool reaches(Pixel goal, int seconds) {
        for (int tick = 0; tick < seconds * ticks_per_second; ++tick) {
            if (character_box(step().state, simulation.setup().settings).grown(2).contains(goal)) return true;
        }
        return false;
    }

    Simulation simulation;
    std::vector<Command> commands;
    Bot bot{1};
    Input input;
};

std::string order(Pixel goal) {
    return fmt::format("rubble.set(p, 'goal_x', {}) rubble.set(p, 'goal_y', {}) ", goal.x, goal.y);
}

bool gets_there(const TestLevel& level, Pixel start, Pixel goal, int seconds = 15) {
    return OrderedBot(level, start, order(goal)).reaches(goal, seconds);
}

TestLevel hall() {
    TestLevel level(800, 480);
    level.solid({0, 440, 800, 40});
    return level;
}

TEST(OrderedBot, WalksAwayFromItsGoalToReachALadder) {
    TestLevel level = hall().solid({130, 240, 670, 16});
    EXPECT_FALSE(gets_there(level, {600, 420}, {700, 230}, 5));
    add_zone(level, {100, 240, 28, 200}).climb = true;
    EXPECT_TRUE(gets_there(level, {600, 420}, {700, 230}));
    EXPECT_TRUE(gets_there(level, {700, 220}, {600, 430}));
}

TEST(OrderedBot, JumpsUpThroughPlatformsAndDropsBackDown) {
    TestLevel level = hall();
    level.level.platforms = Mask(level.level.terrain.area());
    for (const int y : {410, 380, 350, 320}) level.level.platforms.fill({0, y, 800, 4}, true);
    EXPECT_TRUE(gets_there(level, {100, 425}, {300, 310}));
    EXPECT_TRUE(gets_there(level, {300, 300}, {100, 432}));
}

TEST(OrderedBot, DivesUnderAWallAndClimbsOutOfTheWater) {
    TestLevel level = hall().solid({0, 300, 300, 140}).solid({500, 300, 300, 140}).solid({390, 0, 20, 380});
    Zone& water = add_zone(level, {300, 310, 200, 130});
    water.buoyancy = 1.3F;
    water.drag = 3;
    EXPECT_TRUE(gets_there(level, {100, 280}, {700, 290}));
}

TEST(OrderedBot, CrossesStonesOverAChasm) {
    TestLevel level(800, 480);
    for (int stone = 0; stone < 7; ++stone) level.solid({50 + 90 * stone, 300 - stone % 2 * 15, 45, 20});
    EXPECT_TRUE(gets_there(level, {70, 280}, {610, 290}));
}

TEST(OrderedBot, DigsWhereThereIsNoWay) {
    EXPECT_TRUE(gets_there(hall().terrain({300, 0, 100, 440}), {100, 420}, {700, 430}, 30));
}

TEST(OrderedBot, DigsDownToAPlaceUnderLevelGround) {
    for (const Pixel goal : {Pixel{400, 380}, Pixel{300, 330}, Pixel{170, 215}})
        EXPECT_TRUE(gets_there(hall().terrain({0, 200, 800, 240}), {300, 180}, goal, 30)) << goal.x;
}

TEST(OrderedBot, GetsPastAFallenPiece) {
    TestLevel level = hall().terrain({300, 200, 120, 140}).terrain({350, 340, 20, 100});
    level.settings.terrain.collapse = true;
    OrderedBot match(level, {20, 420}, order({760, 430}));
    match.commands.emplace_back(Carve{{360, 395}, 56});
    EXPECT_TRUE(match.reaches({760, 430}, 40));
    EXPECT_FALSE(match.simulation.view().pieces.empty());
}

TEST(OrderedBot, ClimbsARope) {
    EXPECT_TRUE(OrderedBot(hall(), {400, 420}, order({400, 200}) + "rubble.rope(p, 400, 100)")
                    .reaches({400, 200}, 10));
}

TEST(OrderedBot, FiresOnlyTheWeaponsThatItMayAndThatDoSomething) {
    TestLevel level = hall();
    level.prop({500, 410, 30, 30}, PropClass::enemy).health = 10'000;
    Weapon& hook = level.settings.weapons.emplace_back("hook");
    hook.hit_points = 0;
    OrderedBot match(level, {300, 420}, "rubble.set_weapons(p, {'hook', 'grenade'})");
    std::set<int> fired;
    for (int tick = 0; tick < 20 * ticks_per_second; ++tick) {
        match.step();
        if (match.input.fire) fired.insert(match.input.weapon);
    }
    EXPECT_EQ(fired, std::set{2});
}

TEST(Bot, AnswersItsOwnMenusWithOneOfTheirChoices) {
    Bot bot(1);
    Event menu{
        .type = EventType::menu, .player = "bot", .by = "class", .text = R"({"choices":["a","b \""]})"};
    std::set<std::string> answers;
    for (int i = 0; i < 20; ++i) answers.insert(bot.answer(menu, "bot").value_or(BotCommand{}).args);
    EXPECT_EQ(answers, (std::set<std::string>{R"({"choice":"a"})", R"({"choice":"b \""})"}));
    EXPECT_FALSE(bot.answer(menu, "other"));
    for (const char* text : {R"({"choices":[]})", R"({"choices":[1]})", "[", "3"}) {
        menu.text = text;
        EXPECT_FALSE(bot.answer(menu, "bot")) << text;
    }
}

}  // namespace
}  // namespace rubble
