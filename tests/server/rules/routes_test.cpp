#include <fmt/core.h>

#include "tests/server/rules/ruled_match.h"
#include "tests/support/furniture.h"

namespace rubble {
namespace {

/// Rules that send one character, `id`, from one place to another, and print how that ends.
std::string errand(Pixel from, Pixel to, const std::string& more = "") {
    return fmt::format(
        "local id function rubble.on_start() id = rubble.spawn_character{{x = {}, y = {}}} "
        "rubble.go_to(id, {}, {}) end function rubble.on_arrive(who, reached) print(who == id, reached) end "
        "{}",
        from.x, from.y, to.x, to.y, more);
}

/// The first line that the rules print.
std::string outcome(RuledMatch& match, int seconds = 30) {
    for (int tick = 0; tick < seconds * ticks_per_second; ++tick) {
        if (const std::vector<std::string> lines = match.play(); !lines.empty()) return lines[0];
    }
    return "nothing";
}

Pixel walker_in(const RuledMatch& match) {
    return match.view().npcs.back().state.centre;
}

const std::string told_reached = "true true";
const std::string told_no_way = "true false";

TestLevel walled_hall() {
    return TestLevel(600, 400).solid({0, 360, 600, 40}).solid({0, 0, 10, 360}).solid({590, 0, 10, 360});
}

/// From the floor on the left: up three platforms, over a gap, and up a ladder to a shelf on the right.
TestLevel assault_course() {
    TestLevel level =
        walled_hall().solid({120, 250, 130, 10}).solid({300, 250, 200, 10}).solid({470, 130, 120, 10});
    for (const int y : {330, 300, 270}) add_platform(level, {40, y, 70, 4});
    add_zone(level, {445, 130, 24, 120}).climb = true;
    return level;
}

/// A bridge of earth over a pit with no floor, and if `has_gallery` a longer way over the top, between
/// ladders.
TestLevel bridge(bool has_gallery) {
    TestLevel level = TestLevel(600, 400)
                          .solid({0, 300, 200, 100})
                          .solid({400, 300, 200, 100})
                          .terrain({200, 300, 200, 12});
    if (!has_gallery) return level;
    level.solid({44, 120, 512, 10});
    for (const int x : {20, 556}) add_zone(level, {x, 120, 24, 180}).climb = true;
    return level;
}

TEST(GoTo, WalksOverLevelGroundWithoutJumpingAndStopsAtThePlace) {
    RuledMatch match(errand({100, 350}, {401, 350}), walled_hall());
    std::vector<std::string> lines;
    int ticks = 0;
    for (; lines.empty() && ticks < 600; ++ticks) {
        lines = match.play();
        ASSERT_EQ(walker_in(match).y, 350);
    }
    EXPECT_THAT(lines, ElementsAre(told_reached));
    EXPECT_LT(ticks, 150 + 20);
    EXPECT_THAT(match.play({}, 30), IsEmpty());
    EXPECT_NEAR(walker_in(match).x, 401, 1);
}

TEST(GoTo, CrossesPlatformsAGapAndALadder) {
    RuledMatch match(errand({300, 350}, {560, 120}), assault_course());
    EXPECT_EQ(outcome(match), told_reached);
    EXPECT_NEAR(walker_in(match).x, 560, 1);
    EXPECT_EQ(walker_in(match).y, 120);
}

TEST(GoTo, FindsAnotherWayWhenItsWayIsCarvedOrFilled) {
    for (const char* change : {"rubble.carve(300, 300, 95)", "rubble.fill(300, 215, 88)"}) {
        RuledMatch match(errand({100, 290}, {480, 290}, at_tick(30, change)), bridge(true));
        EXPECT_EQ(outcome(match), told_reached) << change;
        EXPECT_NEAR(walker_in(match).x, 480, 1);
    }
}

TEST(GoTo, GoesAsNearAsItCanAndSaysSoWhenNoWayIsLeft) {
    for (const char* change : {"rubble.carve(300, 300, 95)", "rubble.fill(300, 180, 140)"}) {
        RuledMatch match(errand({50, 290}, {480, 290}, at_tick(30, change)), bridge(false));
        EXPECT_EQ(outcome(match), told_no_way) << change;
        EXPECT_THAT(match.play({}, 120), IsEmpty());
        EXPECT_GT(walker_in(match).x, 150);
        EXPECT_LT(walker_in(match).x, 230);
    }
}

TEST(GoTo, UsesAWayThatHasOnlyJustOpened) {
    RuledMatch match(errand({100, 350}, {500, 350},
                            "local told = rubble.on_arrive function rubble.on_arrive(who, reached) "
                            "if reached then return told(who, reached) end "
                            "rubble.carve(300, 335, 30) rubble.go_to(id, 500, 350) end"),
                     walled_hall().terrain({290, 0, 20, 360}));
    EXPECT_EQ(outcome(match), told_reached);
}

TEST(GoTo, ReachesAPlaceInTheAirOneJustUnderTheSurfaceAndTheOneWhereItStands) {
    for (const Pixel place : {Pixel{300, 310}, Pixel{300, 375}, Pixel{100, 350}}) {
        RuledMatch match(errand({100, 350}, place), walled_hall());
        EXPECT_EQ(outcome(match), told_reached) << place.y;
    }
}

TEST(GoTo, SuitsTheCharactersOwnBuild) {
    const auto with_build = [](const std::string& build) {
        RuledMatch match(errand({250, 350}, {350, 350}, at_tick(1, "rubble.tune(id, {" + build + "})")),
                         walled_hall().solid({290, 0, 20, 330}));
        return outcome(match);
    };
    EXPECT_EQ(with_build("walk_speed = 25, jump_speed = 0"), told_reached);
    EXPECT_EQ(with_build("walk_speed = 600"), told_reached);
    EXPECT_EQ(with_build("height = 40"), told_no_way);
    EXPECT_EQ(with_build("walk_speed = 0"), told_no_way);
}

TEST(GoTo, JumpsOverACrateAndSwimsUnderAWall) {
    TestLevel level =
        walled_hall().solid({0, 250, 250, 110}).solid({400, 250, 200, 110}).solid({315, 0, 20, 310});
    add_water(level, {250, 256, 150, 104});
    level.level.zones.back().buoyancy = 1.3F;
    level.prop({120, 220, 30, 30});
    RuledMatch match(errand({50, 240}, {500, 240}), level);
    EXPECT_EQ(outcome(match), told_reached);
}

TEST(GoTo, CatchesUpWithAPlaceThatMovesInEveryTick) {
    RuledMatch match(
        errand({50, 350}, {200, 350}, "function rubble.on_tick(t) rubble.go_to(id, 200 + t // 2, 350) end"),
        walled_hall());
    EXPECT_EQ(outcome(match, 4), told_reached);
}

TEST(GoTo, EndsWithNoHookWhenItIsCancelledDrivenOrControlled) {
    for (const char* call :
         {"rubble.go_to(id)", "rubble.drive(id, {})", "rubble.control('ann', id) rubble.control('ann')"}) {
        RuledMatch match(errand({100, 350}, {300, 350}, at_tick(40, call)), walled_hall());
        EXPECT_THAT(match.play({ann_joins}, 41), IsEmpty());
        const Pixel stopped_at = walker_in(match);
        EXPECT_GT(stopped_at.x, 120);
        EXPECT_THAT(match.play({}, 150), IsEmpty()) << call;
        EXPECT_TRUE(walker_in(match) == stopped_at) << call;
    }
}

TEST(GoTo, RefusesWhatIsNotAFreeCharacter) {
    EXPECT_THAT(
        AfterRunning("show(rubble.go_to(rubble.player('ann').character, 1, 1), rubble.go_to(9999, 1, 1), "
                     "rubble.go_to(rubble.props()[1].id, 1, 1), rubble.go_to(rubble.spawn_character()))")
            .lines,
        ElementsAre("false false false false"));
}

TEST(GoTo, GoesOnExactlyFromACheckpointAtAnyTickAndStillArrivesFromTheWorldAlone) {
    const MatchSetup setup = RuledMatch::setup_of(
        errand({100, 290}, {480, 290}, at_tick(30, "rubble.carve(300, 300, 95)")), bridge(true));
    RuledMatch unbroken(setup);
    RuledMatch reloaded(setup);
    for (int tick = 0; tick < 200; ++tick) {
        reloaded.simulation = Simulation(setup, reloaded.simulation.checkpoint().encode(), Restore::exact);
        ASSERT_EQ(reloaded.play(), unbroken.play());
        ASSERT_EQ(reloaded.simulation.hashes(), unbroken.simulation.hashes()) << tick;
    }
    const MatchSetup edited =
        RuledMatch::setup_of("function rubble.on_arrive(_, reached) print(reached) end", bridge(true));
    reloaded.simulation = Simulation(edited, unbroken.simulation.checkpoint().encode(), Restore::world);
    EXPECT_EQ(outcome(reloaded), "true");
}

TEST(GoTo, ServesEveryoneOfACrowd) {
    RuledMatch match(
        "local left = 40 function rubble.on_start() for i = 1, left do "
        "rubble.go_to(rubble.spawn_character{x = 20 + 13 * i, y = 350}, 480 + 2 * i, 120) end end "
        "function rubble.on_arrive(_, reached) left = left - 1 "
        "if left == 0 or not reached then print(left, reached) end end",
        assault_course());
    EXPECT_EQ(outcome(match), "0 true");
}

}  // namespace
}  // namespace rubble
