#include "common/protocol/additions_codec.h"

#include <gtest/gtest.h>

#include "common/core/error.h"
#include "common/core/polygon.h"
#include "common/core/random.h"
#include "common/protocol/server_messages.h"
#include "tests/support/scenes.h"

namespace rubble {
namespace {

World world_with_additions() {
    World world(
        TestLevel(Rect{-64, -64, 256, 256}).terrain({-50, 60, 100, 4}).tiles({0, 2, 2, 1}).setup().level, 4);
    world.apply(fill_polygon_edit(box_polygon({-20, 50}, {15, 12}), Color{1, 2, 3, 255}));
    world.apply({.kind = EditKind::damage_tile, .at = {1, 2}, .layer = 2, .numbers = {5}});
    world.apply({.kind = EditKind::lift, .at = {0, 60}, .numbers = {9}});
    world.apply({.kind = EditKind::carve, .at = {-50, 60}, .radius_px = 9, .target = 9});
    world.apply({.kind = EditKind::set_tile, .at = {-1, -1}, .layer = 2, .numbers = {1}});
    return world;
}

World untouched_copy(const World& world) {
    World copy = world;
    copy.apply({EditKind::restore});
    return copy;
}

TEST(Additions, ReachAnotherWorldWhole) {
    const World world = world_with_additions();
    World copy = untouched_copy(world);
    ASSERT_NE(world_checksum(copy), world_checksum(world));
    apply_ground(whole_ground(world), copy);
    EXPECT_EQ(world_checksum(copy), world_checksum(world));
    EXPECT_EQ(copy.blocked(), world.blocked());
    EXPECT_EQ(copy.breakable_tiles(), 1);
    EXPECT_EQ(copy.paint(), world.paint());
    EXPECT_TRUE(*copy.piece(9) == *world.piece(9));
    EXPECT_EQ(copy.piece(9)->tiles.at(1).damage, 5);
}

TEST(Additions, ARepairTakesAwayThoseThatTheServerDoesNotHave) {
    World world = world_with_additions();
    apply_ground(partial_ground(untouched_copy(world), {}), world);
    EXPECT_TRUE(world.additions().empty());
    EXPECT_EQ(world.pieces_checksum(), 0U);
}

TEST(Additions, WithAnyByteWrongAreRefusedOrStillFitTheLevel) {
    World world = world_with_additions();
    const Bytes good = encode_additions(world.additions());
    int refused = 0;
    for (std::size_t i = 0; i < good.size(); ++i) {
        EXPECT_THROW(decode_additions(ByteView(good).first(std::max<std::size_t>(i, 1)), world), InputError);
        for (const std::uint8_t wrong : {0, 3, 0x7F, 0xFF}) {
            Bytes bytes = good;
            bytes[i] = wrong;
            try {
                world.set_tiles_and_additions(world.broken_cells(), decode_additions(bytes, world));
            } catch (const InputError&) {
                ++refused;
            }
            for (const auto& piece : world.pieces())
                ASSERT_TRUE(overlap(piece->shape.area(), world.blocked().area()));
        }
    }
    EXPECT_GT(refused, 100);
}

/// Triangles in random colours and materials, some of which are carved away again.
World daubed_world(int triangles) {
    World world(TestLevel(Rect{-70, -30, 400, 250}).terrain({-70, 150, 400, 70}).setup().level, 0);
    Random random(1);
    for (int i = 0; i < triangles; ++i) {
        const Vec2 at = to_vec({random.integer(-80, 340), random.integer(-40, 230)});
        const auto corner = [&] { return at + to_vec({random.integer(-14, 14), random.integer(-14, 14)}); };
        const auto byte = [&] { return static_cast<std::uint8_t>(random.integer(0, 255)); };
        const Polygon triangle{corner(), corner(), corner()};
        world.apply(i % 10 == 0 ? carve_polygon_edit(triangle)
                                : fill_polygon_edit(triangle, Color{byte(), byte(), byte(), 255}, i % 3));
    }
    return world;
}

TEST(PackedPaint, GivesTheSameWorldInUnderAThirdOfTheBytesAlsoAfterAChange) {
    World world = daubed_world(1'500);
    PaintPacker packer;
    for (int round = 0; round < 2; ++round) {
        const Ground packed = whole_ground(world, &packer);
        World copy = daubed_world(20);
        apply_ground(packed, copy);
        EXPECT_EQ(copy.terrain(), world.terrain());
        EXPECT_EQ(copy.paint(), world.paint());
        EXPECT_EQ(copy.terrain_checksum(), world.terrain_checksum());
        EXPECT_LT(3 * packed.state.size(), whole_ground(world).state.size());
        world.apply(fill_polygon_edit({{0, 0}, {90, 10}, {20, 70}}, white));
    }
}

TEST(PackedPaint, ThatIsDamagedIsRefusedOrReadAsOtherPaint) {
    const World world = daubed_world(30);
    const Rect area = world.terrain().area();
    const Bytes good = PaintPacker().pack(world.paint().coats, area);
    int refused = 0;
    for (std::size_t i = 0; i < good.size(); ++i) {
        Bytes bytes = good;
        bytes[i] ^= 0x5A;
        try {
            unpack_paint(bytes, area);
        } catch (const InputError&) {
            ++refused;
        }
    }
    EXPECT_GT(refused, 10);
}

TEST(Tidying, DropsTheColoursThatAreInTheAirAndNoOthers) {
    World world = daubed_world(300);
    world.apply({EditKind::carve, {32, 32}, 25});
    const World before = world;
    EXPECT_TRUE(world.apply(tidy_edit(std::array{SquarePlace{0, 0}}, true)).empty());
    EXPECT_NE(world.paint(), before.paint());
    for (int i = 0; i < 64 * 64; ++i) {
        const Pixel at{i % 64, i / 64};
        EXPECT_EQ(world.paint().at(at), world.terrain().at(at) ? before.paint().at(at) : std::nullopt);
    }
}

}  // namespace
}  // namespace rubble
