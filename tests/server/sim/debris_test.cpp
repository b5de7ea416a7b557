#include "tests/server/sim/play.h"

namespace rubble {
namespace {

constexpr Shatter the_tile{{10, 5, 1, 1}};

/// One tile, whose centre is (336, 176), in a closed room.
TestLevel room() {
    TestLevel level = TestLevel(Rect{0, -320, 672, 720}).tiles(the_tile.cells).terrain({0, 300, 672, 100});
    level.solid({0, -320, 8, 720}).solid({664, -320, 8, 720});
    return level;
}

TEST(Debris, BlocksStartWhereTheirPartsWere) {
    Play play(room());
    const std::vector<Vec2> blocks = play.run(1, {the_tile}).blocks();
    const std::array<float, 6> centres{-13.5, -8.5, -3, 2.5, 7.5, 13};
    ASSERT_EQ(blocks.size(), 36U);
    for (std::size_t i = 0; i < 36; ++i)
        EXPECT_EQ(blocks[i], (Vec2{336 + centres[i % 6], 176 + centres[i / 6]})) << i;
}

TEST(Debris, BlocksStartUpwardsAtTheImpulseAndSidewaysAtUpToIt) {
    TestLevel level = room();
    level.settings.debris.gravity_scale = 0.5;
    Play play(level);
    const std::vector<Vec2> before = play.run(1, {the_tile}).blocks();
    const std::vector<Vec2> after = play.run(6).blocks();
    std::vector<float> sideways;
    for (std::size_t i = 0; i < before.size(); ++i) {
        EXPECT_NEAR(after[i].y - before[i].y, -60 + 490.0 * 21 / 3600, 0.13);
        sideways.push_back(after[i].x - before[i].x);
    }
    EXPECT_THAT(sideways, testing::Each(testing::FloatNear(0, 60.1F)));
    EXPECT_THAT(sideways,
                testing::AllOf(testing::Contains(testing::Gt(40)), testing::Contains(testing::Lt(-40))));
}

TEST(Debris, BlocksComeToRestOnTheGroundAndAreGoneAt360Ticks) {
    Play play(room());
    const std::vector<Vec2> resting = play.run(1, {the_tile}).run(330).blocks();
    ASSERT_EQ(resting.size(), 36U);
    for (const Vec2 block : resting) {
        const auto bears_it = [&](Vec2 other) { return other.y > block.y + 2 && length(other - block) < 8; };
        EXPECT_LE(block.y, 298);
        EXPECT_TRUE(block.y >= 296 || std::ranges::any_of(resting, bears_it)) << block.x << " " << block.y;
    }
    EXPECT_EQ(play.run(29).blocks(), resting);
    EXPECT_TRUE(play.run(1).view().bursts.empty());
    EXPECT_EQ(play.sim.blocks_lost(), 0);
}

TEST(Debris, SleepingBlocksFallWhenTheGroundIsCarved) {
    TestLevel level = room();
    level.settings.debris.impulse = 20;
    Play play(level);
    const std::vector<Vec2> asleep = play.run(200, {the_tile}).blocks();
    const std::vector<Vec2> after = play.run(60, {Carve{{336, 300}, 90}}).blocks();
    int over_the_hole = 0;
    for (std::size_t i = 0; i < asleep.size(); ++i) {
        if (std::abs(asleep[i].x - 336) > 85) continue;
        ++over_the_hole;
        EXPECT_GT(after.at(i).y, 320);
    }
    EXPECT_GE(over_the_hole, 30);
}

TEST(Debris, SpinAndBounceCanBeTurnedOff) {
    const auto rises_after_landing = [](TestLevel level) {
        level.settings.debris.impulse = 0;
        level.settings.debris.blocks_per_side = 2;
        level.level.tile_kinds[0].opaque.fill({0, 0, 32, 16}, false);
        Play play(level);
        return play.run(38, {the_tile}).blocks().at(0).y < 288;
    };
    TestLevel level = room();
    EXPECT_TRUE(rises_after_landing(level));
    EXPECT_NE(Play(level).run(10, {the_tile}).view().bursts[0].blocks[0].angle, 0);
    level.settings.debris.bounce = 0;
    level.settings.debris.spin = 0;
    EXPECT_FALSE(rises_after_landing(level));
    EXPECT_EQ(Play(level).run(10, {the_tile}).view().bursts[0].blocks[0].angle, 0);
}

TEST(Debris, BlocksDoNotRollOnLikeWheels) {
    TestLevel level =
        TestLevel(Rect{-3200, 0, 6720, 400}).tiles(the_tile.cells).terrain({-3200, 300, 6720, 100});
    level.settings.debris.blocks_per_side = 10;
    Play play(level);
    const std::vector<Vec2> blocks = play.run(280, {the_tile}).blocks();
    EXPECT_EQ(play.run(10).blocks(), blocks);
}

TEST(Debris, ExplosionsThrowSleepingBlocks) {
    TestLevel level = room();
    level.settings.debris.impulse = 20;
    level.settings.weapons[weapon("bazooka")].carve_radius = 0;
    Play play(level);
    play.run(200, {the_tile}).run(12, {Shoot{{336, 295}, {0, 600}, weapon("bazooka")}});
    const std::vector<Vec2> blocks = play.blocks();
    EXPECT_GT(std::count_if(blocks.begin(), blocks.end(), [](Vec2 block) { return block.y < 285; }), 12);
}

TEST(Debris, BlocksLieOnASeesawAndWeighInProportionToTheirArea) {
    TestLevel level = room();
    // Four blocks in a row.
    level.settings.debris.impulse = 0;
    level.settings.debris.blocks_per_side = 4;
    level.level.tile_kinds[0].opaque.fill({0, 0, 32, 24}, false);
    level.seesaw({36, 200, 400, 10});
    Play play(level);
    play.run(60, {the_tile});
    // A whole tile weighs as much as a character, and this quarter of one is 100 px from the pivot.
    EXPECT_NEAR(play.speed(), 2.5, 0.1);
    for (const Vec2 block : play.blocks()) EXPECT_LT(play.on_seesaw(block).y, -6);
}

TEST(Debris, BlocksTurnARigidSeesaw) {
    TestLevel level = room();
    level.settings.debris.impulse = 0;
    level.seesaw({36, 200, 400, 10}, SeesawMode::rigid);
    EXPECT_GT(Play(level).run(60, {the_tile}).angle(), 5);
}

TEST(Debris, FastBlocksNeverPassWallsOnePixelThick) {
    TestLevel level = TestLevel(672, 400).tiles(the_tile.cells);
    level.solid({200, 80, 300, 1})
        .solid({200, 300, 300, 1})
        .solid({200, 80, 1, 221})
        .solid({499, 80, 1, 221});
    level.settings.debris.impulse = 3000;
    level.settings.debris.blocks_per_side = 10;
    const std::vector<Vec2> blocks = Play(level).run(200, {the_tile}).blocks();
    EXPECT_EQ(blocks.size(), 100U);
    for (const Vec2 block : blocks) EXPECT_TRUE((Rect{201, 81, 298, 219}.contains(pixel_at(block))));
}

TEST(Debris, BlocksThatFallOutOfTheWorldAreCountedAndRemoved) {
    TestLevel level = TestLevel(672, 400).tiles(the_tile.cells);
    Play play(level);
    EXPECT_TRUE(play.run(200, {the_tile}).view().bursts.empty());
    EXPECT_EQ(play.sim.blocks_lost(), 36);
}

/// A tile's blocks at rest in a shaft that is little wider than the tile, with its floor at y = 250.
std::vector<Vec2> pile_in_a_shaft(bool one_way) {
    TestLevel level = TestLevel(672, 400).tiles(the_tile.cells).terrain({0, 250, 672, 50});
    level.solid({300, 0, 19, 250}).solid({353, 0, 19, 250});
    level.settings.debris.impulse = 200;
    level.settings.debris.one_way = one_way;
    return Play(level).run(300, {the_tile}).blocks();
}

float height_of_pile(const std::vector<Vec2>& pile) {
    return 250 - std::ranges::min(pile, {}, &Vec2::y).y;
}

int pairs_inside_each_other(const std::vector<Vec2>& pile) {
    int pairs = 0;
    for (std::size_t i = 0; i < pile.size(); ++i) {
        for (std::size_t j = 0; j < i; ++j) pairs += length(pile[i] - pile[j]) < 3.5F ? 1 : 0;
    }
    return pairs;
}

TEST(Debris, BlocksPileUp) {
    const std::vector<Vec2> pile = pile_in_a_shaft(false);
    EXPECT_GT(height_of_pile(pile), 28);
    EXPECT_EQ(pairs_inside_each_other(pile), 0);
}

TEST(Debris, OneWayBlocksBearEachOtherButDoNotPushSideways) {
    const std::vector<Vec2> pile = pile_in_a_shaft(true);
    EXPECT_GT(height_of_pile(pile), 10);
    EXPECT_GT(pairs_inside_each_other(pile), 0);
}

TEST(Debris, AWhollyTransparentPartMakesNoBlock) {
    TestLevel level = TestLevel(672, 400).tiles(the_tile.cells);
    level.level.tile_kinds[0].opaque.fill({0, 0, 32, 15}, false);
    Play play(level);
    EXPECT_EQ(play.run(1, {the_tile}).blocks().size(), 24U);
    EXPECT_EQ(play.view().bursts[0].blocks[0].part, 12);
}

TEST(Debris, ATileOverridesTheSettings) {
    TestLevel level = TestLevel(672, 400).tiles(the_tile.cells);
    level.level.tile_kinds[0].overrides = {
        {"debris.blocks_per_side", 2}, {"debris.lifetime", 0}, {"debris.impulse", 0}};
    level.terrain({0, 300, 672, 10});
    Play play(level);
    EXPECT_EQ(play.run(60, {the_tile}).blocks().size(), 4U);
    EXPECT_TRUE(play.run(1).blocks().empty());
}

TEST(Debris, TheSeedFixesTheRandomness) {
    TestLevel level = TestLevel(672, 400).tiles(the_tile.cells);
    const std::vector<Vec2> first = Play(level).run(20, {the_tile}).blocks();
    EXPECT_EQ(Play(level).run(20, {the_tile}).blocks(), first);
    level.seed = 2;
    EXPECT_NE(Play(level).run(20, {the_tile}).blocks(), first);
}

TEST(Storm, LosesNoBlock) {
    TestLevel level = storm_level(5);
    Play play(level);
    play.run(300, {storm_command(5)});
    const std::vector<Vec2> blocks = play.blocks();
    EXPECT_EQ(blocks.size(), 5040U);
    EXPECT_THAT(blocks, testing::Each(testing::Truly([](Vec2 block) {
                    return Rect{32, 32, 1216, 608}.contains(pixel_at(block));
                })));
}

TEST(Debris, PastTheMostTheOldestGo) {
    TestLevel level = storm_level(1);
    level.settings.debris.max_blocks = 100;
    Play play(level);
    play.run(1, {Shatter{{6, 8, 2, 1}}}).run(1, {Shatter{{8, 8, 2, 1}}});
    EXPECT_EQ(play.blocks().size(), 100U);
    EXPECT_EQ(play.view().bursts.front().id, 2U);
    EXPECT_EQ(play.run(1, {storm_command(1)}).blocks().size(), 100U);
    EXPECT_EQ(play.view().bursts.back().id, 28U);
}

}  // namespace
}  // namespace rubble
