#include "common/world/world.h"

#include <gmock/gmock.h>

#include "common/core/random.h"
#include "tests/support/scenes.h"

namespace rubble {
namespace {

World world_of(const TestLevel& level, int speck_size_px = 4) {
    return {level.setup().level, speck_size_px};
}

TEST(Mask, AgreesWithAPlainArrayAcrossChunksAndBelowZero) {
    constexpr Rect area{-70, -9, 150, 80};
    Mask mask(area);
    std::set<std::pair<int, int>> plain;
    Random random(1);
    for (int i = 0; i < 120; ++i) {
        const Rect rect{random.integer(-90, 90), random.integer(-20, 80), random.integer(0, 70),
                        random.integer(0, 9)};
        const bool value = random.chance(0.6);
        bool any = false;
        for (int n = 0; n < rect.width * rect.height; ++n) {
            const Pixel p{rect.x + n % rect.width, rect.y + n / rect.width};
            any = plain.erase({p.x, p.y}) > 0 || any;
            if (value && area.contains(p)) plain.insert({p.x, p.y});
        }
        ASSERT_EQ(mask.any(rect), any);
        mask.fill(rect, value);
        ASSERT_EQ(mask.count(), static_cast<std::int64_t>(plain.size()));
    }
    Mask moved(area.grown(40));
    moved.stamp(mask, {13, -7});
    EXPECT_EQ(moved.count(), mask.count());
    for (const auto& [x, y] : plain) ASSERT_TRUE(moved.at({x + 13, y - 7}));
}

TEST(Mask, APolygonTakesThePixelsWhoseCentresItHolds) {
    Mask mask({-10, -10, 40, 40});
    mask.fill_polygon({{-4, -4}, {6.1F, -4}, {-4, 6.1F}});
    EXPECT_EQ(mask.count(), 55);
}

TEST(Carve, OfRadiusThirtyClears2821Pixels) {
    World world = world_of(classic_level());
    world.apply({EditKind::carve, {250, 300}, 30});
    EXPECT_EQ(world.terrain_pixels(), 110'000 - 2'821);
    EXPECT_FALSE(world.blocked().at({268, 324}));
    EXPECT_TRUE(world.blocked().at({269, 324}));
}

TEST(Carve, MayLiePartlyOrWhollyOutsideTheLevel) {
    World world = world_of(classic_level());
    EXPECT_TRUE(world.apply({EditKind::carve, {-500, 300}, 30}).empty());
    world.apply({EditKind::carve, {0, 300}, 30});
    EXPECT_EQ(world.terrain_pixels(), 110'000 - 1'441);
}

TEST(Carve, TakesTheSpecksThatItCutsLooseAndNoOthers) {
    for (const auto& [tip_px, left] : {std::pair{4, 1}, {5, 6}}) {
        World world = world_of(TestLevel(100, 100).terrain({50, 50, 11 + tip_px, 1}).terrain({39, 50, 1, 1}));
        world.apply({EditKind::carve, {50, 50}, 10});
        EXPECT_EQ(world.terrain_pixels(), left);
        EXPECT_EQ(world.blocked().count(), left);
    }
}

TEST(Carve, OverlappingOnesLeaveNoSpecksInATunnel) {
    const auto lone_pixels = [](int speck_size_px) {
        World world = world_of(TestLevel(200, 200).terrain({0, 0, 200, 200}), speck_size_px);
        Random random(2);
        for (int i = 0; i < 500; ++i)
            world.apply({EditKind::carve, {random.integer(0, 200), random.integer(0, 200)}, 6});
        int lone = 0;
        for (int n = 0; n < 200 * 200; ++n) {
            const int x = n % 200;
            const int y = n / 200;
            const Mask& mask = world.terrain();
            lone += mask.at({x, y}) && !mask.at({x - 1, y}) && !mask.at({x + 1, y}) && !mask.at({x, y - 1}) &&
                            !mask.at({x, y + 1})
                        ? 1
                        : 0;
        }
        return lone;
    };
    EXPECT_GT(lone_pixels(0), 10);
    EXPECT_EQ(lone_pixels(4), 0);
}

TEST(World, BreakingATileLeavesWhatOverlapsIt) {
    World world = world_of(TestLevel(128, 128).tiles({1, 1, 2, 1}).terrain({32, 60, 10, 10}));
    const Edit breaking{.kind = EditKind::break_tile, .at = {1, 1}, .layer = 2};
    EXPECT_EQ(world.apply(breaking), (Rect{32, 32, 32, 32}));
    EXPECT_TRUE(world.apply(breaking).empty());
    EXPECT_EQ(world.blocked().count(), 32 * 32 + 100);
    EXPECT_EQ(world.breakable_tiles(), 1);
}

TEST(World, CanBeCopiedByItsChunksAndBrokenCellsAndRestored) {
    const TestLevel level = classic_level().tiles({1, 1, 3, 2});
    World world = world_of(level);
    world.apply({EditKind::carve, {130, 260}, 50});
    world.apply({EditKind::fill, {300, 100}, 20});
    world.apply({.kind = EditKind::break_tile, .at = {2, 2}, .layer = 2});
    World copy = world_of(level);
    const std::uint64_t unedited = copy.terrain_checksum();
    for (std::size_t i = 0; i < world.terrain().chunks().size(); ++i)
        copy.set_terrain_chunk(i, world.terrain().chunks()[i]);
    copy.set_broken_cells(world.broken_cells());
    EXPECT_EQ(copy.blocked(), world.blocked());
    EXPECT_EQ(copy.terrain_checksum(), world.terrain_checksum());
    EXPECT_EQ(copy.tiles_checksum(), world.tiles_checksum());
    EXPECT_NE(copy.terrain_checksum(), unedited);
    world.apply({EditKind::restore});
    EXPECT_EQ(world.terrain_checksum(), unedited);
    EXPECT_EQ(world.blocked(), world_of(level).blocked());
}

}  // namespace
}  // namespace rubble
