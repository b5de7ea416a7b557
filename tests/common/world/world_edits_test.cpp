#include <gtest/gtest.h>

#include "common/core/polygon.h"
#include "common/core/random.h"
#include "common/world/limits.h"
#include "common/world/world.h"
#include "tests/support/scenes.h"

namespace rubble {
namespace {

constexpr Color brick_red{200, 40, 30, 255};

Edit tile_edit(std::uint16_t layer, Pixel cell, std::int32_t tile) {
    return {.kind = EditKind::set_tile, .at = cell, .layer = layer, .numbers = {tile}};
}

Edit lift_edit(Pixel seed, std::int32_t id, EntityId from = 0) {
    return {.kind = EditKind::lift, .at = seed, .target = from, .numbers = {id}};
}

TEST(PolygonEdits, FillAndCarveThePixelsWhoseCentresAreInside) {
    World world(TestLevel(256, 256).setup().level, 4);
    EXPECT_FALSE(world.apply(fill_polygon_edit(box_polygon({-50, 10}, {150, 20}), std::nullopt)).empty());
    EXPECT_EQ(world.terrain_pixels(), 2'000);
    EXPECT_TRUE(world.additions().empty());
    world.apply(carve_polygon_edit({{20, 10}, {60, 10}, {20, 30}}));
    EXPECT_EQ(world.terrain_pixels(), 2'000 - 400);
    EXPECT_EQ(world.blocked(), world.terrain());
    EXPECT_TRUE(world.apply(carve_polygon_edit({{20, 10}, {60, 10}, {20, 30}})).empty());
}

TEST(PolygonEdits, AColourCoversWhatWasThereAndGoesWithAPiece) {
    World world(TestLevel(256, 256).terrain({40, 40, 100, 100}).setup().level, 4);
    const std::uint64_t unpainted = world.terrain_checksum();
    EXPECT_FALSE(world.apply(fill_polygon_edit(box_polygon({60, 60}, {10, 10}), brick_red)).empty());
    EXPECT_NE(world.terrain_checksum(), unpainted);
    EXPECT_EQ(world.paint().at({69, 69}), brick_red);
    EXPECT_EQ(world.paint().at({70, 69}), std::nullopt);
    world.apply(lift_edit({50, 50}, 7));
    world.apply(fill_polygon_edit(box_polygon({60, 60}, {10, 10}), white));
    EXPECT_EQ(world.paint().at({60, 60}), white);
    EXPECT_EQ(world.piece(7)->paint.at({60, 60}), brick_red);
}

TEST(SetTile, PlacesBreaksAndCountsBreakableTiles) {
    World world(TestLevel(256, 256).tiles({1, 1, 1, 1}).setup().level, 4);
    EXPECT_EQ(world.apply(tile_edit(2, {3, 3}, 1)), (Rect{96, 96, 32, 32}));
    EXPECT_TRUE(world.apply(tile_edit(2, {3, 3}, 1)).empty());
    world.apply(tile_edit(2, {1, 1}, 0));
    EXPECT_EQ(world.breakable_tiles(), 1);
    EXPECT_EQ(world.blocked().bounds(), (Rect{96, 96, 32, 32}));
    world.apply(tile_edit(2, {1, 1}, 1));
    world.apply({.kind = EditKind::break_tile, .at = {3, 3}, .layer = 2});
    EXPECT_EQ(world.blocked().bounds(), (Rect{32, 32, 32, 32}));
    world.apply({.kind = EditKind::break_tile, .at = {1, 1}, .layer = 2});
    EXPECT_EQ(world.breakable_tiles(), 0);
    EXPECT_EQ(world.blocked().count(), 0);
}

TEST(SetTile, OpensAndShutsADoorInASolidLayer) {
    TestLevel level = TestLevel(256, 256).tiles({1, 1, 2, 1}).solid({32, 32, 64, 32});
    level.level.layers[2].role = Role::solid;
    World world(level.setup().level, 4);
    world.apply(tile_edit(2, {1, 1}, 0));
    world.apply(tile_edit(2, {3, 1}, 1));
    EXPECT_EQ(world.solid().bounds(), (Rect{64, 32, 64, 32}));
    EXPECT_EQ(world.blocked(), world.solid());
    EXPECT_EQ(world.solid_tiles(), 2);
    world.apply(tile_edit(2, {1, 1}, 1));
    world.apply(tile_edit(2, {3, 1}, 0));
    EXPECT_EQ(world.blocked(), level.level.solid);
    EXPECT_TRUE(world.additions().empty());
}

TEST(Lift, TakesOneRegionWithItsTilesAndLeavesWhatTouchesOnlyACorner) {
    World world(TestLevel(256, 256)
                    .terrain({10, 60, 100, 4})
                    .terrain({110, 56, 4, 4})
                    .tiles({1, 2, 2, 1})
                    .setup()
                    .level,
                4);
    world.apply(lift_edit({40, 70}, 3));
    const Piece& piece = *world.piece(3);
    EXPECT_EQ(piece.pixels, 400 + 2'048);
    EXPECT_EQ(piece.tiles.size(), 2U);
    EXPECT_EQ(world.blocked().count(), 16);
    EXPECT_EQ(world.breakable_tiles(), 0);
    EXPECT_NEAR(piece.centre_of_mass.y + static_cast<float>(piece.origin.y),
                (400 * 62 + 2'048 * 80) / 2'448.0, 1e-4);
}

TEST(Piece, OverlapsABoxByItsTurnedPixels) {
    World world(TestLevel(256, 256).terrain({0, 0, 100, 10}).setup().level, 4);
    world.apply(lift_edit({0, 0}, 1));
    const Piece& piece = *world.piece(1);
    const Frame flat{{50, 5}};
    EXPECT_FALSE(piece.overlaps(flat, {50, -5}, {5, 5}));
    EXPECT_TRUE(piece.overlaps(flat, {50, -4.9F}, {5, 5}));
    // The box's corner meets the beam's side when their centres are 10 + 5 * sqrt(2) apart.
    const Frame slanted{{}, Rotation::of_degrees(45)};
    EXPECT_FALSE(piece.overlaps(slanted, {17.2F, 0}, {5, 5}));
    EXPECT_TRUE(piece.overlaps(slanted, {16.9F, 0}, {5, 5}));
}

TEST(World, StaysConsistentWhateverEditsItIsSent) {
    TestLevel level =
        TestLevel(128, 128).terrain({0, 70, 128, 20}).tiles({0, 0, 3, 1}).solid({0, 120, 128, 8});
    level.level.materials = {{.hardness = 0.25F}};
    World world(level.setup().level, 4);
    Random random(1);
    const auto number = [&] {
        const int size = random.integer(0, 9);
        if (size == 0) return random.chance(0.5) ? INT32_MAX : INT32_MIN;
        return random.integer(-1, size < 5 ? 3 : size < 8 ? 130 : 2'000);
    };
    int with_pieces = 0;
    for (int i = 0; i < 10'000; ++i) {
        Edit edit{static_cast<EditKind>(random.integer(0, 11)),
                  {number(), number()},
                  number() / 8,
                  static_cast<std::uint16_t>(random.integer(0, 3)),
                  static_cast<EntityId>(std::max(0, random.integer(-3, 3)))};
        edit.numbers.resize(random.integer(0, 9));
        std::ranges::generate(edit.numbers, number);
        if (edit.kind != EditKind::restore || i % 8 == 0) world.apply(edit);
        with_pieces += world.pieces().empty() ? 0 : 1;
        if (i % 20 != 0) continue;
        World copy = world;
        copy.set_tiles_and_additions(world.broken_cells(), world.additions());
        ASSERT_EQ(copy.blocked(), world.blocked()) << i;
        ASSERT_EQ(copy.breakable_tiles(), world.breakable_tiles()) << i;
        ASSERT_EQ(copy.tiles_checksum() ^ copy.pieces_checksum(),
                  world.tiles_checksum() ^ world.pieces_checksum())
            << i;
    }
    EXPECT_GT(with_pieces, 500);
}

TEST(World, LiftsNoMorePiecesThanItsLimit) {
    World world(TestLevel(64, 64).setup().level, 0);
    for (std::int32_t id = 1; id < 2 * static_cast<std::int32_t>(max_pieces); ++id) {
        world.apply({EditKind::fill, {9, 9}, 1});
        world.apply(lift_edit({9, 9}, id));
    }
    EXPECT_EQ(world.pieces().size(), max_pieces + 1);
}

}  // namespace
}  // namespace rubble
