#include "tests/server/pile/yard.h"

namespace rubble {
namespace {

TEST(PileAndPieces, BlocksStayOnAPieceAsItFalls) {
    TestLevel level = yard().terrain({596, 528, 120, 32}).terrain({654, 560, 4, 80}).tiles({20, 15, 1, 1});
    level.settings.terrain.collapse = true;
    Play play(level);
    play.run(150, {Shatter{{20, 15, 1, 1}}});
    ASSERT_EQ(count_in(play, {596, 490, 120, 38}), 36);
    play.run(200, {Carve{{656, 580}, 21}, Carve{{656, 620}, 21}});
    ASSERT_EQ(play.view().pieces.size(), 1U);
    EXPECT_GE(count_in(play, {596, 570, 120, 38}), 34);
    EXPECT_TRUE(is_asleep(play));
}

}  // namespace
}  // namespace rubble
