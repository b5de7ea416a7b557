#include <cmath>
#include <thread>

#include <dlfcn.h>

#include "tests/server/sim/play.h"

namespace rubble {
namespace {

/// "a" faces "b" on flat ground, and one bullet kills.
TestLevel duel_level() {
    TestLevel level = classic_level();
    level.level.spawns = {{{100, 190}}, {{400, 190}}};
    level.settings.weapons[0].hit_points = 100;
    return level;
}

const std::vector<Command> duel{Join{"a"}, Join{"b"}, hold({.fire = true})};

TEST(Match, AKillScoresAndTheVictimRespawnsAtAFreeSpawn) {
    Play play(duel_level());
    play.run(1, duel).run(30, {hold({})});
    EXPECT_FALSE(play.player(1).alive);
    EXPECT_EQ(play.player(1).deaths, 1);
    EXPECT_EQ(play.player(0).score, 1);
    play.run(60);
    EXPECT_EQ(play.player(1).health, 100);
    EXPECT_EQ(play.centre(1), (Pixel{400, 190}));
}

TEST(Match, ASpawnWithNoGroundLeftIsPassedOver) {
    Play play(duel_level());
    play.run(1, {Carve{{100, 300}, 120}}).run(1, {Join{"a"}});
    EXPECT_EQ(play.centre().x, 400);
}

TEST(Match, KillingOneselfCostsAPoint) {
    TestLevel level = duel_level();
    level.settings.character.health = 10;
    Play play(level);
    play.run(10, {Join{"a"}, hold({.fire = true, .aim = aim_of_degrees(90), .weapon = weapon("bazooka")})});
    EXPECT_EQ(play.player().score, -1);
}

TEST(Match, KnockingSomeoneOutOfTheWorldScores) {
    TestLevel level = duel_level();
    level.settings.weapons[0].hit_points = 1;
    level.settings.weapons[0].knockback = 2400;
    Play play(level);
    play.run(1, duel).run(100, {hold({})});
    EXPECT_EQ(play.count(EventType::out_of_bounds), 1);
    EXPECT_EQ(play.player(0).score, 1);
}

TEST(Teams, FillEvenlyAndUseTheirOwnSpawns) {
    TestLevel level = duel_level();
    level.settings.match.teams = 2;
    level.level.spawns = {{{100, 190}, 2}, {{400, 190}, 1}};
    Play play(level);
    play.run(1, {Join{"a"}, Join{"b"}, Join{"c"}, Join{"d", {}, 1}});
    for (const auto& [index, team] : {std::pair{0, 1}, {1, 2}, {2, 1}, {3, 1}}) {
        EXPECT_EQ(play.player(index).team, team);
        EXPECT_EQ(play.centre(index).x, team == 1 ? 400 : 100);
    }
}

TEST(Teams, MatesAreSparedUnlessFriendlyFireIsOn) {
    TestLevel level = duel_level();
    level.settings.match.teams = 2;
    const std::vector<Command> mates{Join{"a", {}, 1}, Join{"b", {}, 1}, hold({.fire = true})};
    EXPECT_TRUE(Play(level).run(30, mates).player(1).alive);
    level.settings.match.friendly_fire = true;
    EXPECT_THAT(Play(level).run(30, mates).view().round.team_scores, testing::ElementsAre(-1, 0));
}

TEST(Rounds, TheScoreLimitEndsOneAndTheNextRestoresTheLevelWithEveryoneInIt) {
    TestLevel level = duel_level().tiles({1, 1, 2, 1});
    level.prop({500, 100, 20, 20});
    level.settings.match.score_limit = 1;
    Play play(level);
    const std::uint64_t whole_terrain = play.sim.world().terrain_checksum();
    play.run(1, {Carve{{250, 300}, 30}, Shatter{{1, 1, 1, 1}}}).run(30, duel);
    EXPECT_TRUE(play.view().round.over);
    EXPECT_EQ(play.view().round.winner, "a");
    play.run(static_cast<int>(play.view().round.ends_at - play.sim.tick()), {hold({})});
    EXPECT_EQ(play.view().round, (RoundView{.number = 2}));
    EXPECT_EQ(play.sim.world().terrain_checksum(), whole_terrain);
    EXPECT_EQ(play.sim.world().breakable_tiles(), 2);
    EXPECT_EQ(play.prop(), (Vec2{510, 110}));
    EXPECT_TRUE(play.view().bursts.empty());
    EXPECT_TRUE(play.player(1).alive);
    EXPECT_EQ(play.player(0).score, 0);
}

TEST(Rounds, WhenTimeIsUpALevelScoreIsADraw) {
    TestLevel level = duel_level();
    level.settings.match.round_time = 2;
    Play play(level);
    EXPECT_FALSE(play.run(119, {Join{"a"}, Join{"b"}}).view().round.over);
    EXPECT_TRUE(play.run(1).view().round.over);
    EXPECT_EQ(play.view().round.winner, "");
}

TEST(Simulations, OnTwoThreadsGiveTheSameHashes) {
    const auto storm = [] {
        return Play(storm_level(1)).run(120, {storm_command(1), join_at(300, 600)}).sim.hashes();
    };
    TickHashes on_another_thread;
    std::thread other([&] { on_another_thread = storm(); });
    const TickHashes on_this_thread = storm();
    other.join();
    EXPECT_EQ(on_this_thread, on_another_thread);
}

TEST(PortableMath, ReplacesTheCLibrarysSineForBox2DAndIsAsAccurate) {
    Dl_info library{};
    ASSERT_NE(dladdr(dlsym(RTLD_DEFAULT, "sincosf"), &library), 0);
    EXPECT_THAT(library.dli_fname, testing::Not(testing::HasSubstr("libm.")));
    for (int step = -5000; step < 5000; ++step) {
        const float radians = static_cast<float>(step) * 0.0137F;
        ASSERT_NEAR(sinf(radians), std::sin(double{radians}), 4e-8);
        ASSERT_NEAR(cosf(radians), std::cos(double{radians}), 4e-8);
    }
}

TEST(Hashes, ChangeOnlyForTheSubsystemThatChanged) {
    Play play(classic_level());
    TickHashes expected = play.run(120, {join_at(100, 190)}).sim.hashes();
    TickHashes carved = play.run(1, {Carve{{400, 300}, 5}}).sim.hashes();
    EXPECT_NE(carved[Subsystem::terrain], expected[Subsystem::terrain]);
    expected[Subsystem::terrain] = carved[Subsystem::terrain];
    EXPECT_EQ(carved, expected);
}

}  // namespace
}  // namespace rubble
