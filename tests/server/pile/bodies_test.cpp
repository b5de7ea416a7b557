#include "server/pile/coupling.h"
#include "tests/server/pile/yard.h"

namespace rubble {
namespace {

bool props_sleep(Play& play) {
    TickHashes before = play.sim.hashes();
    TickHashes after = play.run(1).sim.hashes();
    return after[Subsystem::props] == before[Subsystem::props];
}

/// A heap 64 px deep or more, and a crate that falls on it from a ledge once it sleeps.
Play crate_on_a_heap(Rect crate, float weight, double lifetime = 600) {
    TestLevel level = pit().tiles({18, 17, 5, 2}).terrain({640, crate.bottom(), 32, 2});
    level.settings.debris.lifetime = lifetime;
    level.prop(crate).weight = weight;
    Play play(level);
    play.run(150, {Shatter{{18, 17, 5, 2}}}).run(300, {Carve{{656, crate.bottom()}, 20}});
    return play;
}

TEST(PileAndBodies, ACrateThatIsDroppedOnAHeapRestsOnItAndSleeps) {
    Play play = crate_on_a_heap({640, 350, 32, 32}, 1);
    EXPECT_NEAR(play.prop().y, 640 - 70 - 16, 12);
    EXPECT_TRUE(props_sleep(play));
    EXPECT_TRUE(is_asleep(play));
}

TEST(PileAndBodies, AHeapBearsASlabOfAThousandBlocksWeight) {
    Play play = crate_on_a_heap({596, 400, 120, 60}, 4);
    EXPECT_NEAR(play.prop().y, 640 - 64 - 30, 14);
    EXPECT_EQ(count_in(play, {576, 400, 160, 240}), 360);
    EXPECT_TRUE(props_sleep(play));
    EXPECT_TRUE(is_asleep(play));
}

TEST(PileAndBodies, ATileThatShattersUnderASlabDoesNotThrowIt) {
    TestLevel level = yard().tiles({19, 19, 3, 1});
    level.settings.debris.impulse = 600;
    level.prop({576, 508, 160, 100}).weight = 2;
    Play play(level);
    play.run(30).run(1, {Shatter{{19, 19, 3, 1}}});
    // The blocks' momentum gives it 53 px/s, which is 1.4 px of height.
    for (int tick = 0; tick < 60; ++tick) ASSERT_GT(play.run(1).prop().y, 558 - 8) << tick;
}

TEST(PileAndBodies, ASleepingCrateFallsWhenItsHeapFades) {
    Play play = crate_on_a_heap({640, 450, 32, 32}, 1, 7);
    ASSERT_TRUE(props_sleep(play));
    EXPECT_NEAR(play.run(120).prop().y, 640 - 16, 1);
}

TEST(PileAndBodies, BlocksStayOnACrateAndGoWhereItGoes) {
    TestLevel level = yard().tiles({20, 15, 1, 1}).terrain({636, 560, 40, 2});
    level.prop({596, 528, 120, 32});
    Play play(level);
    play.run(240, {Shatter{{20, 15, 1, 1}}});
    EXPECT_EQ(count_in(play, {596, 490, 120, 38}), 36);
    EXPECT_TRUE(props_sleep(play));
    EXPECT_TRUE(is_asleep(play));
    play.run(120, {Carve{{656, 560}, 30}});
    EXPECT_NEAR(play.prop().y, 624, 1);
    EXPECT_GE(count_in(play, {596, 570, 120, 38}), 34);
}

TEST(PileAndBodies, BlocksRideOnAMovingSeesaw) {
    TestLevel level = yard().tiles({20, 15, 1, 1});
    SeesawDefinition& lift = level.seesaw({556, 528, 240, 10});
    lift.overrides = {{"seesaw.sensitivity", 0}};
    lift.path = {lift.pivot + Vec2{300, -100}};
    lift.travel_px_per_s = 30;
    Play play(level);
    const auto on_the_lift = [&] {
        std::vector<Vec2> places = play.blocks();
        for (Vec2& place : places) place = play.on_seesaw(place);
        return places;
    };
    play.run(150, {Shatter{{20, 15, 1, 1}}});
    const std::vector<Vec2> before = on_the_lift();
    play.run(300);
    const std::vector<Vec2> after = on_the_lift();
    for (std::size_t i = 0; i < 36; ++i) {
        EXPECT_LT(after.at(i).y, -6);
        EXPECT_LT(length(after[i] - before[i]), 1.5);
    }
}

TEST(PileAndBodies, ACrateShovesSleepingBlocksAside) {
    TestLevel level = yard().tiles({22, 18, 1, 1});
    level.settings.debris.blocks_per_side = 4;
    level.prop({640, 608, 32, 32}).weight = 3;
    Play play(level);
    const std::vector<Vec2> before = play.run(150, {Shatter{{22, 18, 1, 1}}}).blocks();
    play.run(500, {join_at(620, 620), hold({.move = 1})});
    EXPECT_GT(play.prop().x, 760);
    EXPECT_NE(play.blocks(), before);
}

TEST(PileAndBodies, AHeapWeighsOnASeesawByItsAreaWithTheBlocksOnOtherBlocks) {
    const auto speed_under = [](int tiles) {
        // The walls keep the heap in one place, 100 px from the pivot.
        TestLevel level =
            yard().tiles({20, 16 - tiles, 1, tiles}).solid({630, 300, 8, 226}).solid({674, 300, 8, 226});
        level.seesaw({356, 528, 400, 10}).overrides = {{"seesaw.sensitivity", 0.001}};
        Play play(level);
        return play.run(150, {Shatter{{20, 0, 1, 16}}}).speed();
    };
    // A tile weighs as much as a character. Friction on the walls carries a little.
    EXPECT_NEAR(speed_under(1), 0.1, 0.015);
    EXPECT_NEAR(speed_under(2), 0.2, 0.05);
}

TEST(PileAndBodies, AHeapOnARigidSeesawOutweighsALighterCrateOnly) {
    const auto angle_against = [](float crate_weight) {
        TestLevel level = yard().tiles({24, 14, 2, 2});
        level.settings.debris.impulse = 0;
        level.seesaw({356, 512, 600, 10}, SeesawMode::rigid).overrides = {{"seesaw.max_angle", 5}};
        level.prop({496, 480, 32, 32}).weight = crate_weight;
        Play play(level);
        return play.run(400, {Shatter{{24, 14, 2, 2}}}).angle();
    };
    EXPECT_NEAR(angle_against(3), 5, 0.5);
    EXPECT_NEAR(angle_against(5), -5, 0.5);
}

TEST(PileAndBodies, ASeesawThatPressesAHeapLosesNoBlock) {
    TestLevel level =
        TestLevel(1280, 768).solid({0, 640, 1280, 1}).solid({500, 0, 1, 640}).solid({800, 0, 1, 640});
    level.tiles({17, 18, 7, 2}).settings = yard().settings;
    SeesawDefinition& press = level.seesaw({480, 460, 340, 20});
    press.overrides = {{"seesaw.sensitivity", 0}};
    press.path = {press.pivot + Vec2{0, 165}};
    press.travel_px_per_s = 60;
    Play play(level);
    play.run(400, {Shatter{{17, 18, 7, 2}}});
    EXPECT_EQ(count_in(play, {501, 0, 299, 640}), 504);
}

TEST(PileAndBodies, BlocksMoveABodyOnlyALittleHoweverFarTheSolverAsks) {
    pile::Blocks blocks;
    pile::Grid grid;
    pile::Coupling coupling;
    const pile::CoupledBody plank{
        .id = 1, .bounds = {{-40, -30}, {40, 30}}, .inverse_mass = 1, .inverse_inertia = 1};
    coupling.notice_changes(blocks, grid, {&plank, 1});
    blocks.motions.resize(blocks.end() + 1);
    std::vector<pile::Motion> moves = blocks.motions;
    moves.back() = {0, -2400, 60};
    coupling.leave(blocks, {}, moves);
    const pile::Reaction& reaction = coupling.reactions()[0];
    EXPECT_NEAR(50 * reaction.turn - reaction.shift.y, 3, 0.01);
}

TEST(PileAndBodies, FastBlocksDoNotPassAThinPlank) {
    TestLevel level = yard().tiles({20, 18, 1, 1});
    level.settings.debris.impulse = 3000;
    level.seesaw({40, 400, 1200, 2}).overrides = {{"seesaw.sensitivity", 0}};
    Play play(level);
    EXPECT_EQ(count_in(play.run(10, {Shatter{{20, 18, 1, 1}}}), {0, 402, 1280, 238}), 36);
}

}  // namespace
}  // namespace rubble
