// Kinds with health or a size of their own, motors, shots with their own keys, and zones that the rules add.

#include "common/world/entity_lookup.h"
#include "common/world/obstacle.h"
#include "tests/server/rules/ruled_match.h"

namespace rubble {
namespace {

Pose last_props_pose(const RuledMatch& match) {
    return match.view().props.back().pose;
}

void reload_things(RuledMatch& match, Restore mode) {
    match.simulation = Simulation(match.simulation.setup(), match.simulation.checkpoint().encode(), mode);
}

TEST(RulesKinds, OneWithHealthTakesHitsAndDies) {
    TestLevel yard = rules_yard();
    yard.level.kinds[1].health = 30;
    RuledMatch match(R"(
        function rubble.on_start() ball = rubble.spawn("ball", 200, 292) show(rubble.prop(ball).health) end
        function rubble.on_signal() rubble.shoot("bullet", 150, 292, 900, 0, nil, {hit_points = 20, knockback = 0}) end
        function rubble.on_hit() local left = rubble.prop(ball) show("hit", left and left.health) end
        function rubble.on_death(death) show("death", death.prop == ball) end)",
                     yard);
    EXPECT_THAT(match.play({Signal{"fire"}}, 10), ElementsAre("30", "hit 10"));
    EXPECT_THAT(match.play({Signal{"fire"}}, 10), ElementsAre("hit nil", "death true"));
}

TEST(RulesKinds, OneWithNoNameDiesUnderThatOfItsKind) {
    TestLevel yard = rules_yard();
    yard.level.kinds[1].health = 30;
    RuledMatch match(R"(function rubble.on_signal() rubble.hurt(rubble.spawn("ball", 200, 292), 30) end)",
                     yard);
    match.play({Signal{"fire"}});
    EXPECT_THAT(match.events(EventType::death), ElementsAre(testing::Field(&Event::text, "ball")));
}

TEST(RulesKinds, AnUprightOneKeepsTheAngleThatItIsGiven) {
    for (const bool is_upright : {true, false}) {
        TestLevel yard = rules_yard();
        yard.level.kinds[1].is_upright = is_upright;
        RuledMatch match(R"(function rubble.on_start()
            local ball = rubble.spawn("ball", 200, 250)
            rubble.set_angle(ball, 380) rubble.set_velocity(ball, 0, 0, 10) end)",
                         yard);
        EXPECT_THAT(match.play({}, 90), IsEmpty());
        EXPECT_NEAR(last_props_pose(match).degrees(), is_upright ? 20 : 0, 0.5);
    }
}

TEST(RulesKinds, ASizeStretchesTheShapeForTheServerItsClientsAndASave) {
    RuledMatch match(R"(function rubble.on_start() rubble.spawn("ball", 200, 250, 100, 40) end)");
    match.play({}, 5);
    reload_things(match, Restore::world);
    match.play({}, 60);
    EXPECT_NEAR(last_props_pose(match).position().y, 280, 0.5);
    const Rect bounds = obstacles_in(match.view(), match.simulation.world()).back().bounds;
    EXPECT_NEAR(bounds.width, 100, 2);
    EXPECT_NEAR(bounds.height, 40, 2);
}

TEST(RulesKinds, AShapeThatWouldBeTooThinIsNotMade) {
    TestLevel yard = rules_yard();
    yard.level.kinds[1].shape.parts.push_back(box_polygon({-8, -8}, {1, 1}));
    EXPECT_THAT(
        RuledMatch("function rubble.on_start() print(rubble.spawn('ball', 9, 9, 2, 2)) end", yard).play(),
        ElementsAre("nil"));
}

TEST(RulesMotors, StartReverseAndBrakeAlsoAfterASave) {
    RuledMatch match(R"(
        function rubble.on_start()
            local arm = rubble.spawn("crate", 200, 100, 80, 8)
            rubble.state.hinge = rubble.join("hinge", arm, nil, 165, 100)
            rubble.set_motor(rubble.state.hinge, 30)
            print(rubble.set_motor(rubble.join("rope", arm, nil, 200, 0, {length = 500}), 1), rubble.set_motor(arm, 1))
        end
        function rubble.on_signal(name)
            rubble.set_motor(rubble.state.hinge, name == "back" and -60 or 0, name == "free" and 0 or nil)
        end)");
    EXPECT_THAT(match.play({}, 60), ElementsAre("false false"));
    EXPECT_NEAR(last_props_pose(match).degrees(), 30, 1);
    match.play({Signal{"back"}}, 60);
    match.play({Signal{"stop"}}, 5);
    reload_things(match, Restore::world);
    match.play({}, 60);
    EXPECT_NEAR(last_props_pose(match).degrees(), -30, 2);
    match.play({Signal{"free"}}, 20);
    EXPECT_GT(last_props_pose(match).degrees(), 0);
}

TEST(RulesShots, HaveTheirOwnKeysAlsoAfterASave) {
    for (const Restore mode : {Restore::exact, Restore::world}) {
        RuledMatch match(R"(function rubble.on_start()
            rubble.shoot("grenade", 200, 290, 0, 0, nil, {fuse = 0.5, blast_radius = 77, fragments = 2, fragment = "drill"})
            rubble.shoot("grenade", 100, 290, 0, 0) end)");
        match.play({}, 10);
        reload_things(match, mode);
        match.play({}, 20);
        ASSERT_EQ(match.events(EventType::explosion).size(), 1U);
        EXPECT_EQ(match.events(EventType::explosion)[0].amount, 77);
        ASSERT_EQ(match.view().projectiles.size(), 3U);
        EXPECT_EQ(match.view().projectiles.back().weapon, weapon_named(builtin_weapons(), "drill"));
    }
}

TEST(RulesShots, CanBeRemovedAndRefuseWrongKeys) {
    const auto lines = [](const std::string& body) {
        return RuledMatch("function rubble.on_start() " + body + " end").play();
    };
    EXPECT_THAT(lines("local id = rubble.shoot('grenade', 9, 9, 0, 0) "
                      "print(rubble.remove(id), rubble.remove(id), #rubble.projectiles())"),
                ElementsAre("true false 0"));
    EXPECT_THAT(lines("rubble.shoot('grenade', 9, 9, 0, 0, nil, {fuze = 1})"),
                ElementsAre(HasSubstr("fuse")));
    EXPECT_THAT(lines("rubble.shoot('grenade', 9, 9, 0, 0, nil, {fuse = -1})"),
                ElementsAre(HasSubstr("fuse must")));
}

TEST(RulesZones, RisingWaterLiftsSleepingCratesAndPlayersAlsoAfterASave) {
    for (const Restore mode : {Restore::exact, Restore::world}) {
        RuledMatch match(R"(
            function rubble.on_start()
                rubble.state.sea = rubble.add_zone{name = "sea", y = 330, width = 640, height = 500, buoyancy = 2, drag = 4}
            end
            function rubble.on_tick(tick)
                if tick > 60 and tick <= 160 then rubble.set_zone(rubble.state.sea, {y = 330 - (tick - 60) * 0.75}) end
            end)");
        match.play({ann_joins}, 80);
        reload_things(match, mode);
        EXPECT_THAT(match.play({}, 240), IsEmpty());
        EXPECT_EQ(name_of(match.view().zones.at(0), match.view()), "sea");
        EXPECT_NEAR(match.view().props[0].pose.position().y, 255, 3);
        EXPECT_NEAR(match.view().characters[0].state.centre.y, 255, 4);
    }
}

TEST(RulesZones, AreEnteredAndLeftByNameAndEndWithTheRound) {
    RuledMatch match(R"(
        function rubble.on_signal(name)
            if name == "add" then
                fire = rubble.add_zone{name = "fire", x = 90, y = 250, width = 20.5, height = 50}
                print(#rubble.zones(), rubble.zones()[2].width, rubble.zones()[2].id == fire)
            else
                print(rubble.remove_zone(fire), rubble.remove_zone(fire), rubble.set_zone(fire, {x = 1}))
            end
        end
        function rubble.on_enter(visit) print("enter", visit.zone, visit.player, visit.zone_id == fire) end
        function rubble.on_exit(visit) print("exit", visit.zone, visit.player) end)");
    EXPECT_THAT(match.play({ann_joins, Signal{"add"}}, 2), ElementsAre("2 20.5 true", "enter fire ann true"));
    reload_things(match, Restore::exact);
    EXPECT_THAT(match.play({Signal{"remove"}}, 2), ElementsAre("true false false", "exit fire ann"));
    match.play({Signal{"add"}});
    match.play({Restart{}});
    EXPECT_THAT(match.view().zones, IsEmpty());
}

TEST(RulesZones, AreLimitedAndChecked) {
    RuledMatch many(
        "function rubble.on_tick() last = rubble.add_zone{width = 1, height = 1} end "
        "function rubble.on_signal() print(last, #rubble.zones()) end");
    many.play({}, 260);
    EXPECT_THAT(many.play({Signal{"count"}}), ElementsAre("nil 257"));
    for (const auto& [zone, complaint] : {std::pair{"{x = 1}", "width and a height"},
                                          {"{widht = 1}", "width"},
                                          {"{drag = -1}", "drag must"}}) {
        EXPECT_THAT(
            RuledMatch(std::string("function rubble.on_start() rubble.add_zone") + zone + " end").play(),
            ElementsAre(HasSubstr(complaint)));
    }
}

}  // namespace
}  // namespace rubble
