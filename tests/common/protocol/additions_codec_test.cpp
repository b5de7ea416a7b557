#include "common/protocol/additions_codec.h"

#include <gtest/gtest.h>

#include "common/core/error.h"
#include "common/core/polygon.h"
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

}  // namespace
}  // namespace rubble
