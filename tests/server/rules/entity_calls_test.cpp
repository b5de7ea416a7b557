#include "tests/server/rules/ruled_match.h"

namespace rubble {
namespace {

Vec2 place_of_last_prop(const RuledMatch& match) {
    return match.view().props.back().pose.position();
}

TEST(RulesEntities, AreSpawnedByTheirKindAndListedAmongTheProps) {
    AfterRunning match(R"(local flag = rubble.spawn("Flag", 250, 100)
                          show(rubble.prop(flag), #rubble.props(), rubble.move(flag, 260, 90), rubble.move(99, 0, 0)))");
    EXPECT_THAT(match.lines,
                ElementsAre("{angle=0 class=flag id=6 name= vx=0 vy=0 x=250 y=100} 3 true false"));
    match.play({}, 30);
    EXPECT_EQ(place_of_last_prop(match), (Vec2{260, 90}));
}

TEST(RulesEntities, ABoxWithoutASizeIsOneCell) {
    EXPECT_EQ(AfterRunning("rubble.spawn('crate', 250, 100)").view().props.back().size, (Pixel{32, 32}));
}

TEST(RulesEntities, OnlySolidOnesCannotBeHeapedInOnePlace) {
    EXPECT_THAT(AfterRunning(R"(
        local balls, flags = 0, 0
        for _ = 1, 20 do
            if rubble.spawn("ball", 250, 100) then balls = balls + 1 end
            if rubble.spawn("flag", 250, 100) then flags = flags + 1 end
        end
        print(balls, flags, rubble.move(2, 250, 100)))")
                    .lines,
                ElementsAre("9 20 false"));
}

TEST(RulesEntities, AKinematicOneKeepsItsVelocityAndSpin) {
    AfterRunning match(
        "print(rubble.set_velocity(rubble.spawn('lift', 200, 100), 60, -30, 45), rubble.set_velocity(99, 0, "
        "0))");
    EXPECT_THAT(match.lines, ElementsAre("true false"));
    match.play({}, 60);
    EXPECT_NEAR(place_of_last_prop(match).x, 260, 0.5);
    EXPECT_NEAR(place_of_last_prop(match).y, 70, 0.5);
    EXPECT_NEAR(match.view().props.back().pose.degrees(), 45, 0.5);
}

TEST(RulesEntities, AnAttachedOneGoesWithItsPlayerUntilItIsDetached) {
    RuledMatch match(R"(
        function rubble.on_join(player)
            flag = rubble.spawn("flag", 0, 0)
            print(rubble.attach(flag, "eve"), rubble.attach(flag, flag), rubble.attach(flag, player, 2, -20),
                  rubble.prop(flag).carrier)
        end
        function rubble.on_signal() print(rubble.detach(flag), rubble.detach(flag), rubble.prop(flag).carrier) end)");
    EXPECT_THAT(match.play({ann_joins, SetInput{"ann", {.move = 1}}}, 30),
                ElementsAre("false false true ann"));
    const Vec2 carried = to_vec(match.view().characters[0].state.centre + Pixel{2, -20});
    EXPECT_GT(carried.x, 150);
    EXPECT_EQ(place_of_last_prop(match), carried);
    EXPECT_THAT(match.play({Signal{"drop"}}, 10), ElementsAre("true false nil"));
    EXPECT_EQ(place_of_last_prop(match), carried);
}

constexpr const char* showing_touches = R"(
    function rubble.on_touch(id, other) print("touch", id, other) end
    function rubble.on_untouch(id, other) print("untouch", id, other) end
    function rubble.on_leave(player) print("leave", player) end )";

TEST(RulesTouches, BeginAndEndOnceForAPlayerWhoWalksThrough) {
    RuledMatch match(std::string(showing_touches) +
                     "function rubble.on_start() rubble.spawn('flag', 130, 290) end");
    EXPECT_THAT(match.play({ann_joins, SetInput{"ann", {.move = 1}}}, 40),
                ElementsAre("touch 5 ann", "untouch 5 ann"));
}

TEST(RulesTouches, EndWhenEitherGoes) {
    RuledMatch match(std::string(showing_touches) + R"(
        function rubble.on_start() rubble.spawn("flag", 100, 290) rubble.spawn("flag", 510, 280) end
        function rubble.on_signal() show(rubble.touching(5), rubble.touching(6), rubble.touching(99)) rubble.remove(2) end)");
    EXPECT_THAT(match.play({ann_joins}, 2), ElementsAre("touch 5 ann", "touch 6 2"));
    EXPECT_THAT(match.play({Signal{"go"}}), ElementsAre("{1=ann} {1=2} {}", "untouch 6 2"));
    EXPECT_THAT(match.play({Leave{"ann"}}), ElementsAre("untouch 5 ann", "leave ann"));
}

TEST(RulesTouches, OnlyTheFirstOfTwoGetsWhatTheHookRemoves) {
    RuledMatch match(R"(function rubble.on_start() rubble.spawn("flag", 100, 290) end
                        function rubble.on_touch(id, other) print(other, rubble.remove(id)) end
                        function rubble.on_untouch(_, other) print("untouch", other) end)");
    EXPECT_THAT(match.play({ann_joins, Join{"bob", Pixel{101, 290}}}, 3),
                ElementsAre("ann true", "untouch ann"));
}

TEST(RulesZones, SeeEntitiesThatAreNotSolid) {
    EXPECT_THAT(RuledMatch(R"(function rubble.on_start() rubble.spawn("flag", 220, 270) end
                              function rubble.on_enter(visit) show(visit) end)")
                    .play(),
                ElementsAre("{prop=4 zone=goal}"));
}

TEST(RulesJoints, ARopeHangsABodyFromAPointUntilItIsUnjoined) {
    RuledMatch match(R"(
        function rubble.on_start()
            rope = rubble.join("rope", rubble.spawn("ball", 200, 100), nil, 200, 50, {length = 80})
            show(rubble.joints())
        end
        function rubble.on_signal() print(rubble.unjoin(rope), rubble.unjoin(rope), #rubble.joints()) end)");
    EXPECT_THAT(match.play({}, 90), ElementsAre("{1={id=5 kind=rope name= x1=200 x2=200 y1=100 y2=50}}"));
    EXPECT_NEAR(place_of_last_prop(match).y, 130, 1);
    EXPECT_THAT(match.play({Signal{"cut"}}, 90), ElementsAre("true false 0"));
    EXPECT_NEAR(place_of_last_prop(match).y, 292, 1);
}

TEST(RulesJoints, MotorsTurnHingesAndDriveSlidersAlongTheirAngle) {
    AfterRunning hinge(
        "rubble.join('hinge', rubble.spawn('ball', 200, 100), nil, 200, 100, {motor_speed = 90})");
    hinge.play({}, 60);
    EXPECT_NEAR(hinge.view().props.back().pose.degrees(), 90, 2);
    AfterRunning slider(
        "rubble.join('slider', rubble.spawn('ball', 200, 100), nil, 200, 100, {motor_speed = 30, angle = "
        "-90})");
    slider.play({}, 60);
    EXPECT_NEAR(place_of_last_prop(slider).x, 200, 0.5);
    EXPECT_NEAR(place_of_last_prop(slider).y, 70, 1);
}

TEST(RulesJoints, OneWhoseBodyIsMovedFarAwayBreaksAndLeavesItThere) {
    for (const std::string kind : {"hinge", "rope", "weld", "slider"}) {
        AfterRunning match("rubble.join('" + kind + "', 2, nil, 510, 200) rubble.move(2, 510, -5000)");
        match.play();
        EXPECT_EQ(match.events(EventType::joint_broken).size(), 1U) << kind;
        EXPECT_NEAR(match.view().props[0].pose.position().y, -5000, 1) << kind;
    }
}

TEST(RulesJoints, OneWhoseBodyIsMovedBehindAWallTearsAndOtherwiseFetchesItBack) {
    for (const bool has_wall : {false, true}) {
        AfterRunning match("rubble.join('weld', 2, nil, 510, 290) rubble.move(2, 400, 289)",
                           has_wall ? rules_yard().solid({450, 0, 4, 300}) : rules_yard());
        match.play({}, 30);
        EXPECT_EQ(match.view().joints.size(), has_wall ? 0U : 1U);
        EXPECT_NEAR(match.view().props[0].pose.position().x, has_wall ? 440 : 510, 2);
    }
}

TEST(RulesProps, OneThatIsPutInTooNarrowAGapIsLiftedOutAtOnce) {
    AfterRunning match("rubble.move(2, 406, 289)",
                       rules_yard().solid({380, 260, 20, 40}).solid({412, 260, 20, 40}));
    match.play();
    EXPECT_NEAR(match.view().props[0].pose.position().y, 250, 2);
}

TEST(RulesJoints, OneBetweenBodiesThatNoForceMovesChangesNothing) {
    for (const std::string kind : {"hinge", "rope", "weld", "spring", "slider"}) {
        AfterRunning match(
            "local lift = rubble.spawn('lift', 100, 100) rubble.set_velocity(lift, 60, 0) "
            "rubble.join('" +
            kind + "', lift, nil, 100, 50)");
        match.play({}, 60);
        EXPECT_NEAR(match.view().props.back().pose.position().x, 160, 0.1) << kind;
        EXPECT_EQ(match.view().joints.size(), 1U) << kind;
    }
}

TEST(RulesJoints, OneThatIsTooWeakBreaksAndOneWithoutItsBodiesIsNotMade) {
    AfterRunning match(R"(local ball = rubble.spawn("ball", 200, 100)
        print(rubble.join("weld", ball, nil, 200, 100, {break_force = 0.01}), rubble.join("weld", ball, ball, 0, 0),
              rubble.join("weld", ball, 99, 0, 0), rubble.join("rope", 99, nil, 0, 0),
              rubble.join("hinge", ball, nil, 9000, 0)))");
    EXPECT_THAT(match.lines, ElementsAre("7 nil nil nil nil"));
    match.play({}, 5);
    EXPECT_THAT(match.view().joints, IsEmpty());
}

TEST(RulesPlayers, ChangeTeams) {
    TestLevel yard = rules_yard();
    yard.settings.match.teams = 2;
    const AfterRunning match(
        "print(rubble.set_team('ann', 2), rubble.set_team('eve', 1)) rubble.hurt('bob', 5, 'ann')", yard);
    EXPECT_THAT(match.lines, ElementsAre("true false"));
    EXPECT_EQ(match.view().characters[0].team, 2);
    EXPECT_EQ(match.view().characters[1].health, 100);
    expect_errors({{"set_team('ann', 3)", "team must be a whole number from 1 to 2, not 3"}}, yard);
}

TEST(RulesPlayers, FireOnlyTheWeaponsThatTheyAreGiven) {
    RuledMatch match(R"(function rubble.on_signal(_, args) rubble.set_weapons("ann", args.names) end
                        function rubble.on_fire(_, weapon) print(weapon) end)");
    EXPECT_THAT(match.play({ann_joins, SetInput{"ann", {.fire = true}}, Signal{"arm", R"({"names":[]})"}}, 5),
                IsEmpty());
    EXPECT_THAT(match.play({Signal{"arm", R"({"names":["drill","grenade"]})"}}), ElementsAre("drill"));
    match.play({Signal{"arm"}});
    EXPECT_EQ(match.view().characters[0].weapon, 0);
}

TEST(RulesPlayers, AreTunedOneByOneUntilTheyAreReset) {
    RuledMatch match(R"(function rubble.on_signal(_, args) rubble.tune("ann", args.settings) end)");
    match.play({ann_joins, bob_joins, Signal{"tune", R"({"settings":{"walk_speed":60}})"},
                Signal{"tune", R"({"settings":{"height":40,"health":150}})"}, SetInput{"ann", {.move = 1}},
                SetInput{"bob", {.move = 1}}},
               30);
    EXPECT_EQ(match.view().characters[0].state.centre, (Pixel{130, 280}));
    EXPECT_EQ(match.view().characters[0].health, 150);
    EXPECT_EQ(match.view().characters[1].state.centre, (Pixel{210, 290}));
    match.play({Signal{"tune"}}, 30);
    EXPECT_EQ(match.view().characters[0].state.centre, (Pixel{190, 290}));
}

TEST(RulesPlayers, FallByTheirOwnGravity) {
    AfterRunning match("rubble.tune('ann', {gravity_scale = 0}) rubble.move('ann', 200, 100)");
    match.play({}, 30);
    EXPECT_EQ(match.view().characters[0].state.centre, (Pixel{200, 100}));
}

TEST(RulesPlayers, HangFromARopeUntilTheyLetGo) {
    RuledMatch match(R"(
        function rubble.on_join(player) print(rubble.rope(player, 200, 50), rubble.player(player).rope_y) end
        function rubble.on_signal() print(rubble.rope("ann"), rubble.rope("ann"), rubble.rope("ann", 9000, 0)) end)");
    EXPECT_THAT(match.play({Join{"ann", Pixel{200, 120}}}, 60), ElementsAre("true 50"));
    EXPECT_NEAR(match.view().characters[0].state.centre.y, 120, 1);
    EXPECT_THAT(match.play({Signal{"drop"}}, 60), ElementsAre("true false false"));
    EXPECT_EQ(match.view().characters[0].state.centre.y, 290);
}

TEST(RulesEntities, ABadArgumentSaysWhatWasExpected) {
    expect_errors({
        {"spawn('tree', 0, 0)", R"(class must be "flag", "ball", "lift", "crate" or "enemy", not "tree")"},
        {"spawn('flag', 0, 0, 9, 9, 9)", "it takes at most 5 arguments, not 6"},
        {"attach(2, {})", "target must be a player's name or an entity's id, not a table"},
        {"set_velocity(2, 0, 0, 1e9)", "spin must be a number from -3600 to 3600, not 1000000000.0"},
        {"join('glue', 2, nil, 0, 0)",
         R"(kind must be "hinge", "rope", "weld", "spring" or "slider", not "glue")"},
        {"join('rope', 'ann', nil, 0, 0)", "a must be an entity's id, not a string"},
        {"join('rope', 2, nil, 0, 0, {length = -1})", "length must be a number from 0 to 400000, not -1"},
        {"join('rope', 2, nil, 0, 0, {motor_speed = 1})", "only a hinge or a slider can have a motor_speed"},
        {"set_team('ann', 1)", "the match has no teams; set match.teams"},
        {"set_weapons('ann', {'bazoka'})", R"(there is no weapon "bazoka"; did you mean "bazooka"?)"},
        {"tune('ann', {walk_speed = -1})", "walk_speed must be a number from 0 to 1200, not -1"},
        {"tune('ann', {gravity_scale = 0/0})", "gravity_scale must be a number from -10 to 10, not nan"},
        {"rope('ann', 5)", "y must be a number from -100000 to 100000, not nil"},
    });
    EXPECT_THAT(AfterRunning("rubble.tune('ann', {speed = 1})").lines,
                ElementsAre(testing::AllOf(HasSubstr(R"("walk_speed")"), HasSubstr(R"(not "speed")"))));
}

}  // namespace
}  // namespace rubble
