#include "common/world/disc.h"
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

TEST(PileAndPieces, APieceComesToRestWithItsHollowsFullOfGrains) {
    TestLevel level =
        yard().terrain({450, 400, 400, 200}).terrain({648, 600, 4, 40}).solid({450, 625, 60, 15});
    level.settings.terrain.collapse = true;
    level.level.materials = {{.name = "sand", .is_loose = true}};
    Mask& sand = level.level.ground_materials.planes.emplace_back(level.level.terrain.area());
    fill_disc(sand, {520, 500}, 25);
    fill_disc(sand, {790, 470}, 25);
    Play play(level);
    play.run(1).run(300, {Carve{{650, 620}, 20}});
    ASSERT_EQ(play.view().pieces.size(), 1U);
    ASSERT_GT(play.blocks().size(), 200U);
    const Pose pose = play.view().pieces[0].pose;
    EXPECT_EQ(play.run(30).view().pieces[0].pose, pose);
    EXPECT_TRUE(is_asleep(play));
}

}  // namespace
}  // namespace rubble
