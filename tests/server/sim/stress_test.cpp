#include <fmt/format.h>
#include <gmock/gmock.h>

#include "common/core/polygon.h"
#include "common/core/random.h"
#include "common/world/disc.h"
#include "common/world/structure.h"
#include "tests/server/sim/collapse_scenes.h"

namespace rubble {
namespace {

constexpr int ledge_y = 200;
constexpr int root_x = 100;

TestLevel stressed_level() {
    TestLevel level(1'024, 512);
    level.solid({0, 480, 1'024, 32});
    level.settings.terrain.collapse = level.settings.terrain.stress = true;
    return level;
}

/// A bank from the left edge to `length` past the root, whose top will be the ledge.
TestLevel bank(int length) {
    return stressed_level().terrain({0, ledge_y, root_x + length, 280});
}

/// A ledge that is drawn as one.
TestLevel drawn_ledge(int length) {
    return bank(0).terrain({root_x, ledge_y, length, 16});
}

/// A match whose rules dig and build rectangles, which no command does.
class Dig : public Play {
public:
    explicit Dig(const TestLevel& level) : Play(level) {
        sim = Simulation(with_tools(level));
        run(2);
    }

    Dig& dig(Rect rect) { return use("carve", rect); }
    Dig& build(Rect rect) { return use("fill", rect); }
    Dig& undermine(int length, int thickness = 16) {
        return dig({root_x, ledge_y + thickness, length, 280 - thickness});
    }
    Dig& drop_crate(Rect box) { return use("crate", box); }
    bool stands() { return run(110).count(EventType::strained) == 0 && count(EventType::collapsed) == 0; }
    bool falls() { return run(110).count(EventType::collapsed) > 0; }

private:
    static MatchSetup with_tools(const TestLevel& level) {
        MatchSetup setup = level.setup();
        setup.rules = Script{"dig.lua", R"(function rubble.on_signal(name, r)
            local box = {{r.x, r.y}, {r.x + r.w, r.y}, {r.x + r.w, r.y + r.h}, {r.x, r.y + r.h}}
            if name == "crate" then rubble.spawn(name, r.x + r.w / 2, r.y + r.h / 2, r.w, r.h)
            else rubble[name .. "_polygon"](box) end
        end)"};
        return setup;
    }

    Dig& use(const char* tool, Rect rect) {
        run(1, {Signal{tool, fmt::format(R"({{"x":{},"y":{},"w":{},"h":{}}})", rect.x, rect.y, rect.width,
                                         rect.height)}});
        EXPECT_EQ(count(EventType::script_error), 0);
        return *this;
    }
};

TEST(Load, ALedgeReachesAsFarAsItsStrengthAndThenBreaksNearItsRoot) {
    EXPECT_TRUE(Dig(bank(130)).undermine(130).stands());
    EXPECT_TRUE(Dig(bank(190)).undermine(190).stands());
    EXPECT_TRUE(Dig(bank(210)).undermine(210).falls());
    Dig play(bank(300));
    ASSERT_TRUE(play.undermine(300).falls());
    EXPECT_NEAR(first_event(play, EventType::strained).at.x, root_x, 4);
    EXPECT_NEAR(piece_in(play).pixels, 300 * 16, 100);
}

TEST(Load, ALedgeFourTimesAsThickReachesTwiceAsFar) {
    EXPECT_TRUE(Dig(bank(360)).undermine(360, 64).stands());
    EXPECT_TRUE(Dig(bank(440)).undermine(440, 64).falls());
}

TEST(Load, NothingBreaksWithoutTheSetting) {
    TestLevel level = bank(600);
    level.settings.terrain.stress = false;
    EXPECT_TRUE(Dig(level).undermine(600).stands());
}

TEST(Load, ASlabHeldAtBothEndsSpansFurtherAndFallsWhole) {
    EXPECT_TRUE(Dig(bank(900)).undermine(440).stands());
    Dig play(bank(900));
    ASSERT_TRUE(play.undermine(700).falls());
    EXPECT_EQ(play.count(EventType::strained), 2);
    EXPECT_NEAR(piece_in(play).pixels, 700 * 16, 200);
    EXPECT_GT(piece_centre(play.run(60)).y, 450);
}

TEST(Load, ABlockStandsOnAWideNeckAndCrushesANarrowOne) {
    // On the floor, on ground that overhangs, and hanging from the roof.
    const TestLevel standing = stressed_level().terrain({400, 100, 200, 200}).terrain({480, 300, 40, 180});
    TestLevel over_a_cave = stressed_level().terrain({400, 40, 200, 200}).terrain({480, 240, 40, 90});
    over_a_cave.terrain({300, 330, 400, 130}).terrain({300, 460, 140, 20}).terrain({560, 460, 140, 20});
    const TestLevel hanging =
        stressed_level().solid({400, 0, 200, 20}).terrain({480, 20, 40, 60}).terrain({400, 80, 200, 200});
    for (const auto& [level, y] : {std::pair(standing, 310), {over_a_cave, 260}, {hanging, 40}}) {
        Dig play(level);
        EXPECT_TRUE(play.dig({480, y, 10, 20}).dig({510, y, 10, 20}).stands()) << y;
        ASSERT_TRUE(play.dig({480, y, 19, 20}).dig({502, y, 18, 20}).falls()) << y;
        EXPECT_GT(piece_in(play).pixels, 200 * 200);
    }
}

TEST(Load, ANeckThatIsCarvedRoundBreaksToo) {
    Play play(stressed_level().terrain({400, 100, 200, 200}).terrain({480, 300, 40, 180}));
    play.run(100, {Carve{{468, 380}, 30}, Carve{{532, 380}, 30}});
    EXPECT_EQ(play.count(EventType::collapsed), 1);
}

TEST(Load, ATunnelDeepInAHillStandsEvenInWeakGround) {
    TestLevel level = TestLevel(512, 4'096).terrain({0, 100, 512, 3'996});
    level.settings.terrain = stressed_level().settings.terrain;
    level.settings.terrain.strength = 40;
    EXPECT_TRUE(Dig(level).dig({200, 3'900, 40, 40}).dig({244, 3'900, 40, 40}).stands());
}

TEST(Load, WeakGroundThatIsFullOfCavesArchesOverThemAndIsNotBroughtDownByDigging) {
    TestLevel level = TestLevel(1'024, 2'048).terrain({0, 100, 1'024, 1'948});
    level.settings.terrain = stressed_level().settings.terrain;
    level.settings.terrain.strength = 40;
    for (int row = 0; row < 10; ++row) {
        for (int x = row % 2 * 150; x < 1'024; x += 300)
            level.level.terrain.fill({x, 300 + 170 * row, 160, 30}, false);
    }
    Dig play(level);
    EXPECT_TRUE(play.dig({480, 100, 60, 130}).dig({500, 700, 40, 60}).dig({600, 1'500, 40, 40}).stands());
    // A cave's thin roof still falls, and nothing else.
    ASSERT_TRUE(play.dig({440, 1'120, 180, 24}).falls());
    EXPECT_LT(first_event(play, EventType::collapsed).amount, 180 * 24);
    EXPECT_EQ(play.run(120).count(EventType::collapsed), 1);
}

TEST(Load, AThickBlockBreaksAThinBridgeAtItsFootAndAHollowOneCrushesItsNeck) {
    Dig bridged(bank(10).terrain({root_x + 10, 40, 200, 440}));
    EXPECT_TRUE(bridged.undermine(210, 20).falls());
    TestLevel hollow = stressed_level().terrain({300, 20, 400, 360}).terrain({400, 380, 200, 100});
    hollow.level.terrain.fill({450, 200, 100, 30}, false);
    EXPECT_TRUE(Dig(hollow).dig({400, 380, 95, 20}).dig({505, 380, 95, 20}).falls());
}

TEST(Load, AMaterialGivesItsOwnStrengthAndWeight) {
    const auto ledge_of = [](const Material& material, int length) {
        TestLevel level = bank(length);
        give_material(level, material, {0, ledge_y, 1'024, 16});
        return Dig(level).undermine(length).falls();
    };
    EXPECT_TRUE(ledge_of({.strength = 40}, 60));
    EXPECT_FALSE(ledge_of({.strength = 800}, 700));
    EXPECT_TRUE(ledge_of({.density = 4}, 130));
}

TEST(Load, ARowOfTilesBreaksAtItsRoot) {
    Dig play(stressed_level().solid({0, 0, 96, 480}).tiles({3, 6, 14, 1}).terrain({480, 224, 32, 256}));
    ASSERT_EQ(play.dig({480, 224, 32, 256}).run(70).count(EventType::collapsed), 1);
    EXPECT_EQ(first_event(play, EventType::tile_broken).at, (Pixel{3, 6}));
    EXPECT_EQ(piece_in(play).tiles.size(), 13U);
}

TEST(Load, ACrateBreaksALedgeNearItsLimitAndSoDoesAStackOfLightOnes) {
    const auto ledge = [] { return std::move(Dig(bank(170)).undermine(170)); };
    EXPECT_TRUE(ledge().drop_crate({240, 180, 16, 16}).stands());
    EXPECT_TRUE(ledge().drop_crate({230, 160, 36, 36}).falls());
    EXPECT_TRUE(ledge()
                    .drop_crate({240, 183, 16, 16})
                    .drop_crate({240, 166, 16, 16})
                    .drop_crate({240, 149, 16, 16})
                    .falls());
    EXPECT_TRUE(Dig(drawn_ledge(170)).drop_crate({230, 160, 36, 36}).falls());
}

TEST(Load, APieceBreaksALedgeNearItsLimit) {
    constexpr Rect slab{200, 160, 60, 30};
    TestLevel level = bank(170);
    hang_slab(level, slab);
    Dig play(level);
    ASSERT_TRUE(play.undermine(170).stands());
    EXPECT_EQ(play.run(150, {cut_thread(slab)}).count(EventType::collapsed), 2);
}

TEST(Load, AHeapBreaksALedgeNearItsLimit) {
    TestLevel level = bank(170).tiles({6, 4, 2, 2});
    level.settings.debris.impulse = 0;
    Dig play(level);
    ASSERT_TRUE(play.undermine(170).stands());
    EXPECT_EQ(play.run(200, {Shatter{{6, 4, 2, 2}}}).count(EventType::collapsed), 1);
}

TEST(Load, ACharacterBreaksALedgeThatWasDugNearItsLimitButNotOneThatWasDrawn) {
    Dig dug(bank(170));
    dug.undermine(170).run(1, {join_at(260, 185)});
    EXPECT_TRUE(dug.falls());
    Dig drawn(drawn_ledge(170));
    drawn.run(1, {join_at(260, 185)});
    EXPECT_TRUE(drawn.stands());
}

TEST(Load, ItWarnsASecondBeforeAndCreditsWhoeverDug) {
    Play play(drawn_ledge(300).terrain({380, 216, 8, 264}));
    play.run(10, {join_at(420, 465)});
    play.run(100, {hold({.carve = true, .target = {384, 450}})});
    const Event warning = first_event(play, EventType::strained);
    EXPECT_EQ(first_event(play, EventType::collapsed).tick, warning.tick + ticks_per_second);
    EXPECT_EQ(warning.player, "a");
    EXPECT_EQ(first_event(play, EventType::collapsed).player, "a");
}

TEST(Load, APropThatIsFilledInDuringTheWarningSavesIt) {
    Dig play(bank(300));
    ASSERT_EQ(play.undermine(300).run(50).count(EventType::strained), 1);
    EXPECT_FALSE(play.build({340, 216, 6, 264}).falls());
    EXPECT_EQ(play.count(EventType::strained), 1);
    EXPECT_TRUE(play.dig({340, 400, 6, 20}).falls());
}

TEST(Load, ARockThatHasSettledOnItsEndsLiesQuietAndWeighsOnTheLedgeUnderIt) {
    constexpr Rect rock{120, 150, 60, 40};
    TestLevel level = bank(150).terrain({122, 196, 1, 4}).terrain({177, 196, 1, 4});
    level.settings.terrain.settle = 0.5;
    level.settings.terrain.strength = 180;
    hang_slab(level, rock);
    Dig play(level);
    play.run(400, {cut_thread(rock)});
    ASSERT_EQ(play.count(EventType::settled), 1);
    EXPECT_EQ(play.count(EventType::strained), 0);
    EXPECT_EQ(play.undermine(150).run(100).count(EventType::collapsed), 2);
}

TEST(Load, AThinPropUnderASoundRoofIsNotHeardOf) {
    EXPECT_TRUE(Dig(bank(900)).undermine(400, 200).build({300, 400, 1, 80}).stands());
}

TEST(Load, ALevelStandsAsItWasDrawnUntilItIsMadeWeaker) {
    TestLevel level = drawn_ledge(700);
    level.prop({700, 168, 32, 32}).weight = 30;
    Dig play(level);
    play.run(1, {join_at(600, 185)});
    EXPECT_TRUE(play.stands());
    EXPECT_TRUE(play.dig({780, ledge_y, 20, 16}).dig({30, 300, 40, 40}).stands());
    EXPECT_TRUE(play.dig({300, ledge_y, 10, 4}).falls());
    EXPECT_NEAR(first_event(play, EventType::strained).at.x, 305, 6);
}

/// Weak ground, with so many caves that much of it is past its strength.
TestLevel honeycomb(std::uint64_t seed) {
    TestLevel level = TestLevel(2'048, 1'536).terrain({0, 100, 2'048, 1'436});
    level.settings.terrain = stressed_level().settings.terrain;
    level.settings.terrain.strength = 45;
    Random random(seed);
    for (int cave = 0; cave < 60; ++cave) {
        const Pixel at{random.integer(0, 2'048), random.integer(260, 1'450)};
        for (int step = random.integer(3, 10); step >= 0; --step)
            carve_disc(level.level.terrain, at + Pixel{20 * step, 0}, random.integer(18, 36), 4);
    }
    return level;
}

TEST(Load, ScratchesOnABoldHillBringDownNoneOfItsCaves) {
    for (std::uint64_t seed = 1; seed <= 8; ++seed) {
        Play play(honeycomb(seed));
        for (int x = 100; x < 2'000; x += 150) play.run(10).run(1, {Carve{{x, 98}, 3}});
        EXPECT_EQ(play.run(20).count(EventType::strained), 0) << seed;
    }
}

TEST(Load, AmongCavesAWarningIsNoFalseAlarm) {
    int warnings = 0;
    for (const std::uint64_t seed : {9, 10, 19, 30}) {
        Play play(honeycomb(seed));
        play.run(1).run(30, {Carve{{1'024, 700}, 150}});
        const std::uint32_t edits = play.view().edit_count;
        if (play.count(EventType::strained) == 0) continue;
        EXPECT_GT(play.run(60).view().edit_count, edits) << seed;
        ++warnings;
    }
    EXPECT_GT(warnings, 0);
}

TEST(Load, ABoldBridgeFallsWhenItIsCutInTheMiddle) {
    Dig play(drawn_ledge(800).terrain({900, ledge_y, 124, 280}));
    play.dig({495, ledge_y, 10, 16}).run(110);
    EXPECT_EQ(play.count(EventType::collapsed), 2);
}

TEST(Load, AnIslandKeepsItsBodyAndLosesALedgeThatIsTooLong) {
    Dig play(stressed_level().terrain({20, ledge_y, root_x + 280, 100}));
    ASSERT_TRUE(play.undermine(300).falls());
    EXPECT_TRUE(play.sim.world().blocked().at({50, 250}));
}

TEST(Load, AnIslandIsNoLoadOnABridgeThatIsBuiltToIt) {
    EXPECT_TRUE(Dig(bank(0).terrain({250, ledge_y, 200, 100})).build({root_x, ledge_y, 150, 8}).stands());
}

TEST(Load, AnAnchorHoldsALedge) {
    TestLevel level = bank(300);
    level.level.anchors.push_back(box_polygon({350, ledge_y}, {20, 16}));
    EXPECT_TRUE(Dig(level).undermine(300).stands());
}

TEST(Load, ASaveKeepsWhatWasDugAndWhatIsAboutToFall) {
    Dig play(bank(300));
    play.undermine(300);
    std::vector<Bytes> saves;
    for (int tick = 0; tick < 60; tick += 3) saves.push_back(play.run(3).sim.checkpoint().encode());
    for (const Bytes& save : saves) {
        for (const Restore mode : {Restore::exact, Restore::world}) {
            Simulation resumed(play.sim.setup(), save, mode);
            while (resumed.world().pieces().empty() && resumed.tick() < 200) resumed.step();
            EXPECT_EQ(resumed.world().pieces().size(), 1U);
            if (mode == Restore::exact) {
                EXPECT_EQ(resumed.tick(), first_event(play, EventType::strained).tick + ticks_per_second);
            }
        }
    }
}

TEST(Load, ANewRoundForgetsWhatWasDugBuiltAndWarnedOf) {
    Dig play(drawn_ledge(700));
    for (int round = 0; round < 3; ++round) {
        play.events.clear();
        EXPECT_TRUE(play.dig({780, ledge_y, 20, 16}).stands()) << round;
        ASSERT_EQ(play.dig({300, ledge_y, 10, 4}).run(20).count(EventType::strained), 1) << round;
        // The first round ends propped, the second during the warning, and the third after the fall.
        if (round == 0) play.build({700, ledge_y + 16, 40, 264}).build({400, ledge_y + 16, 40, 264}).run(5);
        if (round == 2) {
            EXPECT_TRUE(play.falls());
        }
        play.run(1, {Restart{}});
    }
}

TEST(ColumnRuns, FollowEveryChangeToTheirMask) {
    Mask mask({-30, -20, 200, 150});
    ColumnRuns runs = runs_of(mask, mask.area());
    Random random(1);
    for (int i = 0; i < 200; ++i) {
        const Rect rect{random.integer(-50, 170), random.integer(-40, 130), random.integer(1, 90),
                        random.integer(1, 40)};
        mask.fill(rect, random.chance(0.5));
        runs.refresh(rect.grown(random.integer(0, 3)));
    }
    for (int x = -30; x < 170; ++x) {
        int pixels = 0;
        for (const ColumnRun run : runs.at(x)) {
            ASSERT_FALSE(mask.at({x, run.top - 1}) || mask.at({x, run.bottom}));
            ASSERT_EQ(mask.cropped({x, run.top, 1, run.height()}).count(), run.height());
            pixels += run.height();
        }
        ASSERT_EQ(pixels, mask.cropped({x, -20, 1, 150}).count());
    }
}

}  // namespace
}  // namespace rubble
