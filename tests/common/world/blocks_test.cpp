#include "common/world/blocks.h"

#include <gmock/gmock.h>

namespace rubble {
namespace {

/// Tile 9 of a sheet of 8 columns, with a margin and a spacing of 1.
TileKind sheet_tile(Flips flips = {}) {
    return {.sprite = {0, {34, 34, 32, 32}, flips}, .box = {0, 0, 32, 32}};
}

TEST(Blocks, PartsCoverTheTileExactly) {
    const std::array starts{0, 5, 10, 16, 21, 26};
    const std::array sizes{5, 5, 6, 5, 5, 6};
    for (int part = 0; part < 36; ++part) {
        EXPECT_EQ(part_box(sheet_tile(), 6, part),
                  (Rect{starts[part % 6], starts[part / 6], sizes[part % 6], sizes[part / 6]}));
    }
}

TEST(Blocks, EachShowsItsOwnPartOfThePictureFlippedAsTheTileWas) {
    EXPECT_EQ(part_source(sheet_tile(), 6, 14), (Rect{44, 44, 6, 6}));
    EXPECT_EQ(part_source(sheet_tile({.horizontal = true}), 6, 2), (Rect{50, 34, 6, 5}));
    EXPECT_EQ(part_source(sheet_tile({.vertical = true}), 6, 2), (Rect{44, 61, 6, 5}));
    // Turned clockwise, the picture's bottom left corner is drawn at the top left.
    EXPECT_EQ(part_source(sheet_tile({.horizontal = true, .diagonal = true}), 6, 0), (Rect{34, 61, 5, 5}));
}

TEST(Blocks, AreOpaqueUntil330TicksAndGoneAt360) {
    const DebrisSettings settings = Settings().debris;
    EXPECT_EQ(block_alpha(settings, 330), 1);
    EXPECT_LT(block_alpha(settings, 331), 1);
    EXPECT_EQ(block_alpha(settings, 345), 0.5);
    EXPECT_EQ(block_alpha(settings, 360), 0);
    EXPECT_EQ(block_lifespan(settings), 360U);
}

}  // namespace
}  // namespace rubble
