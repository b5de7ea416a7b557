#include <fmt/core.h>

#include "tests/server/rules/ruled_match.h"

namespace rubble {
namespace {

const std::string telling_zones = R"(
    function rubble.on_enter(visit) print("in", visit.zone) end
    function rubble.on_exit(visit) print("out", visit.zone) end )";
const std::string telling_touches = R"(
    function rubble.on_touch(id, other) if id == watched then print("touch", other) end end
    function rubble.on_untouch(id, other) if id == watched then print("untouch", other) end end )";

/// Zones 2 px wide across the sky, listed from the right.
TestLevel yard_with_wires() {
    TestLevel yard = rules_yard();
    yard.level.zones = {{"b", box_polygon({221, 0}, {2, 120})}, {"a", box_polygon({211, 0}, {2, 120})}};
    return yard;
}

TEST(RulesPaths, AFallingPlayerTripsEveryWireOnce) {
    TestLevel yard = rules_yard();
    yard.level.zones.clear();
    std::vector<std::string> expected;
    for (int y = 200; y < 280; y += 13) {
        yard.level.zones.push_back({std::to_string(y), box_polygon({0, static_cast<float>(y)}, {250, 1})});
        expected.insert(expected.end(), {fmt::format("in {}", y), fmt::format("out {}", y)});
    }
    EXPECT_EQ(RuledMatch(telling_zones, yard).play({Join{"ann", Pixel{200, 20}}}, 80), expected);
}

TEST(RulesPaths, ZonesThatAreCrossedInOneTickAreToldInTheOrderOfThePath) {
    for (const char* kind : {"flag", "ball", "lift"}) {
        const auto start = fmt::format(
            "function rubble.on_start() rubble.set_velocity(rubble.spawn('{}', 200, 80), 2400, 0) end", kind);
        EXPECT_THAT(RuledMatch(telling_zones + start, yard_with_wires()).play({}, 2),
                    ElementsAre("in a", "out a", "in b", "out b"))
            << kind;
    }
}

TEST(RulesPaths, BeingPutElsewhereCrossesNothing) {
    for (const char* hook : {"on_tick", "on_signal", "on_hit", "before_hit"}) {
        RuledMatch match(telling_zones + telling_touches +
                             fmt::format(R"(
            function rubble.on_start()
                rubble.attach(rubble.spawn("flag", 0, 0), "ann", 0, -30)
                watched = rubble.spawn("flag", 170, 80)
            end
            function rubble.{}() if rubble.round().tick == 2 then rubble.move("ann", 280, 80) end end)",
                                         hook),
                         yard_with_wires());
        EXPECT_THAT(match.play({Join{"ann", Pixel{100, 80}}}), IsEmpty());
        EXPECT_THAT(match.play({Signal{"go"}, Shoot{{70, 80}, {3000, 0}}}, 3), IsEmpty()) << hook;
        EXPECT_EQ(match.view().characters[0].state.centre.x / 10, 28) << hook;
    }
}

TEST(RulesPaths, ARespawnCrossesNothing) {
    TestLevel yard = yard_with_wires();
    yard.level.zones = {{"wall", box_polygon({620, -1000}, {2, 2000})}};
    yard.settings.character.respawn_delay = 0;
    RuledMatch match(telling_zones + "function rubble.on_signal() rubble.hurt('ann', 1000) end", yard);
    match.play({Join{"ann", Pixel{630, 290}}});
    EXPECT_THAT(match.play({Signal{"die"}}, 3), IsEmpty());
    EXPECT_LT(match.view().characters[0].state.centre.x, 620);
}

TEST(RulesPaths, AFastEntityTouchesWhatItPassesThroughAndNotWhatItPassesBy) {
    RuledMatch match(telling_touches + R"(function rubble.on_start()
        watched = rubble.spawn("flag", 85, 290)
        rubble.spawn("flag", 115, 272)
        rubble.set_velocity(watched, 3800, 0)
    end)");
    EXPECT_THAT(match.play({Join{"zed", Pixel{100, 290}}, Join{"bob", Pixel{125, 290}}}),
                ElementsAre("touch zed", "untouch zed", "touch bob", "untouch bob"));
}

TEST(RulesPaths, ASpinningBladeTouchesWhatItSweepsOverAndNotWhatItIsTurnedPast) {
    // In one tick it goes from level to 60 degrees. The first flag is at 30, and the second at 120.
    const std::string scene = telling_touches + R"(function rubble.on_start()
        watched = rubble.spawn("flag", 150, 150, 200, 2)
        rubble.spawn("flag", 219, 190, 4, 4)
        rubble.spawn("flag", 110, 219, 4, 4)
    )";
    EXPECT_THAT(RuledMatch(scene + "rubble.set_velocity(watched, 0, 0, 3600) end").play(),
                ElementsAre("touch 5", "untouch 5"));
    EXPECT_THAT(
        RuledMatch(scene + "end function rubble.on_tick() rubble.set_angle(watched, 60) end").play({}, 2),
        IsEmpty());
}

TEST(RulesPaths, TwoThatFlySideBySideDoNotTouch) {
    RuledMatch match(telling_touches + R"(function rubble.on_start()
        watched = rubble.spawn("flag", 60, 100)
        for _, id in ipairs{watched, rubble.spawn("flag", 80, 100)} do rubble.set_velocity(id, 3000, 0) end
    end)");
    EXPECT_THAT(match.play({}, 5), IsEmpty());
}

TEST(RulesPaths, ABallThatReboundsWithinATickHasTouched) {
    TestLevel yard = rules_yard();
    yard.level.materials.push_back({.name = "rubber", .bounce = 1});
    yard.level.kinds[1].material = static_cast<MaterialId>(yard.level.materials.size());
    RuledMatch match(telling_touches + R"(function rubble.on_start()
        wall, watched = rubble.spawn("lift", 200, 100), rubble.spawn("ball", 160, 100)
        rubble.set_velocity(watched, 3000, 0)
    end
    function rubble.on_tick(tick) if tick == 3 then print(wall, rubble.prop(watched).x < 160) end end)",
                     yard);
    EXPECT_THAT(match.play({}, 3), ElementsAre("touch 4", "untouch 4", "4 true"));
}

TEST(RulesPaths, AThinZoneDragsOnAFastThingWhereverItsTicksFall) {
    for (const char* thing : {"rubble.set_velocity(rubble.spawn('crate', x, 80, 6, 6), 2400, 0)",
                              "rubble.shoot('bullet', x, 80, 2400, 0)"}) {
        for (int x = 100; x < 140; x += 7) {
            const auto speed_after = [&](float drag) {
                TestLevel yard = yard_with_wires();
                yard.level.zones[0].drag = drag;
                const auto source = fmt::format(R"(function rubble.on_start() local x = {} {} end
                    function rubble.on_tick(tick)
                        if tick == 5 then print((rubble.projectiles()[1] or rubble.prop(4)).vx) end
                    end)",
                                                x, thing);
                return std::stod(RuledMatch(source, yard).play({}, 5).at(0));
            };
            // A drag of 40 a second takes 40 px/s for each pixel.
            EXPECT_NEAR(speed_after(0) - speed_after(40), 80, 15) << thing << " from " << x;
        }
    }
}

TEST(RulesPaths, AThinZoneDragsOnFastBlocksWhereverTheirTicksFall) {
    for (int y = 200; y < 240; y += 3) {
        const auto height_with = [&](float drag) {
            TestLevel level = TestLevel(2000, 640).tiles({30, 15, 1, 1});
            level.settings.debris.impulse = 2400;
            level.level.zones = {
                {.outline = box_polygon({0, static_cast<float>(y)}, {2000, 2}), .drag = drag}};
            RuledMatch match("", level);
            match.play({Shatter{{30, 15, 1, 1}}}, 12);
            return match.view().bursts.at(0).blocks.at(0).y / block_steps_per_px;
        };
        EXPECT_NEAR(height_with(40) - height_with(0), 6, 4) << y;
    }
}

TEST(RulesPaths, AThinZoneDragsOnAFlungPlayer) {
    for (int x = 100; x < 140; x += 7) {
        const auto reach_with = [&](float drag) {
            TestLevel yard = yard_with_wires();
            yard.level.zones[0].drag = drag;
            RuledMatch match("function rubble.on_join(player) rubble.push(player, 2400, 0) end", yard);
            match.play({Join{"ann", Pixel{x, 60}}}, 10);
            return match.view().characters[0].state.centre.x;
        };
        EXPECT_NEAR(reach_with(0) - reach_with(40), 9, 4) << x;
    }
}

std::vector<std::string> touches_in_a_heap_of(int coins) {
    RuledMatch match(fmt::format(R"(local count, by_players, made = 0, 0, 0
        function rubble.on_touch(_, other) if other == "ann" then by_players = by_players + 1 else count = count + 1 end end
        function rubble.on_start() for _ = 1, {} do rubble.spawn("flag", 100, 290) end end
        function rubble.on_tick() print(count, by_players) end)",
                                 coins));
    return match.play({ann_joins});
}

TEST(RulesTouches, AHeapOfCoinsIsNoError) {
    EXPECT_THAT(touches_in_a_heap_of(100), ElementsAre("9900 100"));
}

TEST(RulesTouches, PastTheLimitOnPairsAPlayerStillTouchesEveryCoin) {
    const std::vector<std::string> lines = touches_in_a_heap_of(300);
    ASSERT_THAT(lines, ElementsAre(testing::EndsWith(" 300")));
    EXPECT_LT(std::stoi(lines[0]), 2 * (32'768 + 300 * 8));
}

}  // namespace
}  // namespace rubble
