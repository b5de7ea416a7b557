#include "tests/server/rules/ruled_match.h"

namespace rubble {
namespace {

const SetInput ann_fires{"ann", {.fire = true}};

TEST(RulesBeforeFire, FalseForbidsTheShotAndCostsNoReload) {
    RuledMatch match(R"(
        function rubble.before_fire(player, weapon)
            print(player, weapon)
            if rubble.round().tick < 3 then return false end
        end
        function rubble.on_fire() print("fired") end)");
    EXPECT_THAT(match.play({ann_joins, ann_fires}, 2), ElementsAre("ann bullet", "ann bullet"));
    EXPECT_THAT(match.view().projectiles, IsEmpty());
    EXPECT_THAT(match.play({}, 2), ElementsAre("ann bullet", "fired"));
    EXPECT_EQ(match.view().projectiles.size(), 1U);
}

TEST(RulesBeforeCarve, IsToldWhereAndMayForbidIt) {
    RuledMatch match("function rubble.before_carve(player, x, y) print(player, x, y) return x > 100 end");
    EXPECT_THAT(match.play({ann_joins, SetInput{"ann", {.carve = true, .target = {90, 310}}}}),
                ElementsAre("ann 90 310"));
    EXPECT_TRUE(match.simulation.world().terrain().at({90, 310}));
    match.play({SetInput{"ann", {.carve = true, .target = {110, 310}}}});
    EXPECT_FALSE(match.simulation.world().terrain().at({110, 310}));
}

int bobs_health_after_a_bullet(const std::string& answer) {
    RuledMatch match("function rubble.before_hit() return " + answer + " end");
    match.play({ann_joins, bob_joins, ann_fires});
    EXPECT_THAT(match.play({SetInput{"ann", {}}}, 10), IsEmpty());
    return match.view().characters[1].health;
}

TEST(RulesBeforeHit, ANumberReplacesTheHitPointsAndFalseForbidsThem) {
    EXPECT_EQ(bobs_health_after_a_bullet("nil"), 90);
    EXPECT_EQ(bobs_health_after_a_bullet("true"), 90);
    EXPECT_EQ(bobs_health_after_a_bullet("33.4"), 67);
    EXPECT_EQ(bobs_health_after_a_bullet("math.huge"), 0);
    EXPECT_EQ(bobs_health_after_a_bullet("-5"), 100);
    EXPECT_EQ(bobs_health_after_a_bullet("false"), 100);
}

TEST(RulesBeforeHit, IsAskedAboutPlayersEnemiesAndTheScriptsOwnHarm) {
    RuledMatch match(R"(
        function rubble.before_hit(hit) show(hit) return 1 end
        function rubble.on_hit(hit) print("took", hit.hit_points) end
        function rubble.on_signal() rubble.hurt(3, 50, "ann") rubble.explode("bazooka", 150, 290, "bob") end)");
    EXPECT_THAT(
        match.play({bob_joins, Signal{"go"}}),
        ElementsAre("{by=ann hit_points=50 prop=3 x=560 y=290}",
                    testing::MatchesRegex(
                        ".by=bob character=4 hit_points=[0-9]+ player=bob weapon=bazooka x=150 y=290."),
                    "took 1", "took 1"));
    EXPECT_EQ(match.view().characters[0].health, 99);
}

TEST(RulesBeforeHit, IsNotAskedAboutTheHitsThatItCauses) {
    RuledMatch match(R"(function rubble.before_hit(hit) rubble.hurt(hit.by, 5, hit.player) end
                        function rubble.on_signal() rubble.hurt("bob", 10, "ann") end)");
    EXPECT_THAT(match.play({ann_joins, bob_joins, Signal{"go"}}), IsEmpty());
    EXPECT_EQ(match.view().characters[0].health, 95);
    EXPECT_EQ(match.view().characters[1].health, 90);
}

TEST(RulesBeforeHit, MayRemoveWhatIsAboutToBeHit) {
    RuledMatch match(R"(function rubble.before_hit() rubble.remove(2) rubble.remove(3) end
                        function rubble.on_start() rubble.explode("bazooka", 545, 290) end)");
    EXPECT_THAT(match.play(), IsEmpty());
    EXPECT_THAT(match.view().props, IsEmpty());
}

TEST(RulesVetoes, AnErrorInOneForbidsWhatItWasAskedAboutAndNothingElse) {
    RuledMatch match(R"(function rubble.before_hit(hit) assert(hit.hit_points > 1, "oops") end
        function rubble.before_fire() error("jammed") end
        function rubble.on_signal() rubble.hurt("bob", 1) rubble.hurt("bob", 5) print("on") end)");
    EXPECT_THAT(match.play({ann_joins, bob_joins, Signal{"go"}, ann_fires}),
                ElementsAre("game.lua:1: oops", "on", "game.lua:2: jammed"));
    EXPECT_EQ(match.view().characters[1].health, 95);
    EXPECT_THAT(match.view().projectiles, IsEmpty());
    EXPECT_FALSE(match.view().round.over);
}

}  // namespace
}  // namespace rubble
