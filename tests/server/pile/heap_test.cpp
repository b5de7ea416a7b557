#include <numeric>

#include "common/core/polygon.h"
#include "tests/server/pile/yard.h"

namespace rubble {
namespace {

using testing::AllOf;
using testing::Each;
using testing::Ge;
using testing::Le;

/// With an impulse.
class Pit : public testing::TestWithParam<int> {};
INSTANTIATE_TEST_SUITE_P(Pile, Pit, testing::Values(0, 100, 600));

TEST_P(Pit, AThousandBlocksMakeAHeapThatIsNeitherLooseNorSquashedAndSleep) {
    TestLevel level = pit().tiles({18, 4, 5, 5}).tiles({19, 3, 3, 1});
    level.settings.debris.impulse = GetParam();
    Play play(level);
    play.run(600, {Shatter{{18, 3, 5, 6}}});
    EXPECT_EQ(count_in(play, {576, 0, 160, yard_floor_y}), 1008);
    EXPECT_THAT(heap_height(play), AllOf(Ge(180), Le(260)));
    const std::vector<float> overlaps = overlaps_px(blocks_in(play.view(), play.sim.setup()));
    EXPECT_LT(std::accumulate(overlaps.begin(), overlaps.end(), 0.0F) / 1008, 1);
    EXPECT_LT(overlaps.at(1008 * 99 / 100), 2);
    EXPECT_TRUE(is_asleep(play));
}

TEST(Pile, BlocksPouredOnOneSpotMakeAHeapWithSlopesThatDoesNotCreep) {
    Play play(yard().tiles({20, -12, 1, 28}));
    for (int row = 15; row >= -12; --row) play.run(10, {Shatter{{20, row, 1, 1}}});
    const std::vector<Vec2> settled = play.run(320).blocks();
    EXPECT_GE(heap_height(play), 60);
    EXPECT_GT(count_in(play, {616, 0, 80, 640}), 2 * count_in(play, {456, 0, 80, 640}));
    EXPECT_GT(count_in(play, {616, 0, 80, 640}), 2 * count_in(play, {776, 0, 80, 640}));
    EXPECT_EQ(play.run(600).blocks(), settled);
}

/// With a seed.
class Shaft : public testing::TestWithParam<int> {};
INSTANTIATE_TEST_SUITE_P(Pile, Shaft, testing::Values(1, 2, 3));

TEST_P(Shaft, ASleepingHeapFallsAsOneWhenItsGroundGoes) {
    TestLevel level = yard().solid({544, 0, 32, 640}).solid({640, 0, 32, 640});
    level.terrain({576, 400, 64, 4}).tiles({18, 7, 2, 5}).seed = GetParam();
    Play play(level);
    const std::vector<Vec2> before = play.run(240, {Shatter{{18, 7, 2, 5}}}).blocks();
    ASSERT_TRUE(is_asleep(play));
    ASSERT_GT(heap_height(play, 400), 150);
    // A free fall of these ticks is 18 px. The walls rub.
    const std::vector<Vec2> after = play.run(12, {Carve{{608, 402}, 40}}).blocks();
    std::vector<float> falls;
    for (std::size_t i = 0; i < before.size(); ++i) falls.push_back(after.at(i).y - before[i].y);
    EXPECT_THAT(falls, Each(Ge(9)));
}

TEST(Pile, WhatLayOnBlocksThatFadeFallsAtOnce) {
    TestLevel level = pit().tiles({18, 14, 5, 5});
    level.level.tile_kinds.push_back(level.level.tile_kinds[0]);
    level.level.tile_kinds[1].overrides = {{"debris.lifetime", 4}};
    Layer& layer = level.level.layers[2];
    for (int column = 18; column < 23; ++column) layer.cells[layer.cell_index({column, 17})] = 2;
    Play play(level);
    play.run(298, {Shatter{{18, 14, 5, 5}}});
    ASSERT_TRUE(is_asleep(play));
    const float height = heap_height(play);
    EXPECT_EQ(play.run(14).blocks().size(), 720U);
    EXPECT_LT(heap_height(play), height - 10);
    EXPECT_LT(heap_height(play.run(120)), height - 18);
}

TEST(Pile, AStormStaysInItsArenaHeapsUpAndSleeps) {
    TestLevel level = storm_level(2);
    level.settings.debris.lifetime = 60;
    Play play(level);
    play.run(360, {storm_command(2)});
    EXPECT_EQ(count_in(play, {32, 32, 1216, 608}), 2016);
    EXPECT_LT(count_in(play, {32, 634, 1216, 6}), 260);
    EXPECT_EQ(play.sim.rigid_bodies(), 0);
    EXPECT_TRUE(is_asleep(play));

    // None sleeps in the air: each is on the floor, or within a diagonal of a lower one.
    std::vector<Vec2> blocks = play.blocks();
    std::ranges::sort(blocks, {}, &Vec2::y);
    for (auto block = blocks.begin(); block != blocks.end() && block->y < 635; ++block) {
        const auto bears_it = [&](Vec2 other) {
            return other.y > block->y + 1 && length(other - *block) < 8.5F;
        };
        EXPECT_TRUE(std::any_of(block, blocks.end(), bears_it)) << block->x << " " << block->y;
    }
}

TEST(Pile, BurstsOfDifferentTicksCollideInTheAir) {
    const auto first_burst_after = [](bool with_second) {
        TestLevel level = yard().tiles({20, 8, 1, 1}).tiles({20, 10, 1, 1});
        level.settings.debris.impulse = 100;
        Play play(level);
        play.run(26, {Shatter{{20, 8, 1, 1}}});
        return play.run(14, {Shatter{{20, with_second ? 10 : 11, 1, 1}}}).view().bursts.at(0).blocks;
    };
    EXPECT_NE(first_burst_after(true), first_burst_after(false));
}

TEST(Pile, FastBlocksNeverPassASlantingWallOnePixelThick) {
    TestLevel level = TestLevel(672, 400).tiles({10, 5, 1, 1});
    for (int i = 0; i <= 150; ++i) {
        for (const int x : {336 - i, 336 + i}) level.solid({x, 26 + i, 1, 1}).solid({x, 326 - i, 1, 1});
    }
    level.settings.debris.impulse = 3000;
    level.settings.debris.blocks_per_side = 10;
    const std::vector<Vec2> blocks = Play(level).run(200, {Shatter{{10, 5, 1, 1}}}).blocks();
    EXPECT_EQ(blocks.size(), 100U);
    for (const Vec2 block : blocks) EXPECT_LT(std::abs(block.x - 336.5) + std::abs(block.y - 176.5), 150);
}

TEST(Pile, LargeAndSmallBlocksBearEachOther) {
    TestLevel level = pit().tiles({18, 17, 5, 2});
    level.settings.debris.blocks_per_side = 10;
    level.level.tile_kinds.push_back(level.level.tile_kinds[0]);
    level.level.tile_kinds[1].overrides = {{"debris.blocks_per_side", 2}};
    Layer& layer = level.level.layers[2];
    for (int column = 18; column < 23; ++column) layer.cells[layer.cell_index({column, 17})] = 2;
    Play play(level);
    play.run(400, {Shatter{{18, 17, 5, 2}}});
    EXPECT_EQ(count_in(play, {576, 540, 160, 100}), 520);
    EXPECT_GE(heap_height(play), 64);
    EXPECT_LT(overlaps_px(blocks_in(play.view(), play.sim.setup())).at(500), 1.5);
    EXPECT_TRUE(is_asleep(play));
}

TEST(Pile, BlocksThatFallUpwardsHeapOnTheCeiling) {
    TestLevel level = pit().solid({576, 0, 160, 32}).tiles({18, 3, 5, 2});
    level.settings.debris.gravity_scale = -1;
    Play play(level);
    play.run(300, {Shatter{{18, 3, 5, 2}}});
    EXPECT_EQ(count_in(play, {576, 32, 160, 100}), 360);
    EXPECT_GT(count_in(play, {576, 86, 160, 46}), 30);
    EXPECT_TRUE(is_asleep(play));
}

TEST(Pile, GroundThatIsFilledInLiftsBlocksOut) {
    Play play(yard().tiles({20, 18, 1, 1}));
    play.run(120, {Shatter{{20, 18, 1, 1}}}).run(120, {Fill{{656, 640}, 30}});
    EXPECT_EQ(play.blocks().size(), 36U);
    for (const Vec2 block : play.blocks()) EXPECT_FALSE(play.sim.world().blocked().at(pixel_at(block)));
}

TEST(Pile, BlocksRiseThroughAPlatformAndRestOnIt) {
    TestLevel level = pit().tiles({18, 14, 5, 1});
    level.level.platforms = Mask(level.level.bounds);
    level.level.platforms.fill({576, 430, 160, 4}, true);
    level.settings.debris.impulse = 500;
    Play play(level);
    play.run(300, {Shatter{{18, 14, 5, 1}}});
    EXPECT_GE(count_in(play, {576, 360, 160, 70}), 170);
    EXPECT_EQ(count_in(play, {576, 430, 160, 180}), 0);
    EXPECT_TRUE(is_asleep(play));
}

/// Blocks that were dropped over a zone from y = 400 down.
Play dropped_into(Zone zone, int ticks) {
    TestLevel level = yard().tiles({20, 10, 1, 1});
    zone.outline = box_polygon({0, 400}, {1280, 240});
    level.level.zones.push_back(zone);
    Play play(level);
    play.run(ticks, {Shatter{{20, 10, 1, 1}}});
    return play;
}

TEST(Pile, ZonesSlowAndLiftBlocks) {
    const Rect on_the_floor{0, 600, 1280, 40};
    EXPECT_EQ(count_in(dropped_into({}, 55), on_the_floor), 36);
    EXPECT_EQ(count_in(dropped_into({.drag = 8}, 55), {0, 400, 1280, 140}), 36);
    EXPECT_EQ(count_in(dropped_into({.gravity_scale = 0}, 50), on_the_floor), 0);
    Play afloat = dropped_into({.drag = 4, .buoyancy = 2}, 900);
    // Half as dense as the water, half of the raft is under it, however its blocks are stacked.
    float sunk = 0;
    for (const Vec2 block : afloat.blocks()) sunk += std::clamp((block.y - 400) / 7.5F + 0.5F, 0.0F, 1.0F);
    EXPECT_NEAR(sunk, 18, 2);
    EXPECT_EQ(count_in(afloat, {0, 380, 1280, 35}), 36);
    EXPECT_TRUE(is_asleep(afloat));
}

TEST(Pile, BlocksSlideFurtherOnASlipperyMaterial) {
    const auto spread = [](float friction) {
        TestLevel level = yard().tiles({20, 19, 1, 1});
        level.settings.debris.impulse = 150;
        level.level.materials = {{.name = "floor", .friction = friction}};
        level.level.ground_materials.planes = {level.level.terrain};
        Play play(level);
        return 36 - count_in(play.run(200, {Shatter{{20, 19, 1, 1}}}), {536, 0, 240, 640});
    };
    EXPECT_GT(spread(0.001F), spread(0.6F) + 6);
}

}  // namespace
}  // namespace rubble
