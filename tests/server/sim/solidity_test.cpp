#include "server/sim/entities/convex.h"
#include "tests/server/sim/play.h"
#include "tests/server/sim/random_scenes.h"
#include "tests/support/furniture.h"

namespace rubble {
namespace {

TestLevel floored_level() {
    return TestLevel(800, 1200).solid({0, 1100, 800, 40});
}

Vec2 shot_of(const Play& play) {
    return to_vec(play.view().projectiles.at(0).position) * (1.0F / subpixels_per_px);
}

TEST(MovingBodies, ALiftCarriesAGrenadeAtAnySpeed) {
    for (const float speed : {30.0F, 90.0F, 300.0F, 600.0F}) {
        TestLevel level = floored_level();
        add_lift(level, {300, 1050, 200, 6}, {0, -1000}, speed);
        Play play(level);
        play.run(1, {Shoot{{400, 1030}, {}, weapon("grenade")}});
        for (int tick = 0; tick < 95; ++tick) ASSERT_LT(play.run(1).on_seesaw(shot_of(play)).y, -3) << speed;
        if (speed < 100) {
            EXPECT_GT(play.on_seesaw(shot_of(play)).y, -5) << speed;
        }
    }
}

TEST(MovingBodies, AWallPushesAGrenadeAlongTheFloor) {
    TestLevel level = floored_level();
    add_lift(level, {100, 1060, 4, 40}, {500, 0}, 200);
    Play play(level);
    play.run(100, {Shoot{{200, 1099}, {}, weapon("grenade")}});
    EXPECT_GT(play.on_seesaw(shot_of(play)).x, 2);
}

TEST(MovingBodies, AGrenadeThatIsSqueezedGoesOff) {
    TestLevel level = floored_level();
    add_lift(level, {300, 1050, 200, 6}, {0, 100}, 90);
    Play play(level);
    EXPECT_EQ(play.run(25, {Shoot{{400, 1099}, {}, weapon("grenade")}}).count(EventType::explosion), 0);
    EXPECT_EQ(play.run(10).count(EventType::explosion), 1);
}

TEST(Grenades, OneOnTheVeryEdgeOfAPocketStaysInIt) {
    // The pocket is one pixel, with open air at its upper left corner.
    TestLevel level = TestLevel(200, 200).terrain({0, 100, 200, 100}).terrain({100, 99, 2, 1});
    level.level.terrain.set({100, 100}, false);
    Play play(level);
    play.run(1, {Shoot{{100, 100.9F}, {-20, -30}, weapon("grenade")}});
    for (int tick = 0; tick < 30; ++tick)
        ASSERT_EQ(pixel_at(shot_of(play.run(1))), (Pixel{100, 100})) << tick;
}

TEST(MovingBodies, ALiftStopsUnderACeilingWithItsCratesWhole) {
    for (const int crates : {1, 2, 5}) {
        TestLevel level = floored_level().solid({0, 200, 800, 32});
        add_lift(level, {300, 500, 200, 12}, {0, -450}, 120);
        for (int i = 1; i <= crates; ++i) level.prop({380, 500 - 32 * i, 32, 32});
        Play play(level);
        play.run(160);
        EXPECT_NEAR(play.view().seesaws[0].pose.position().y, 238 + 32 * crates, 2) << crates;
        for (int i = 0; i < crates; ++i) EXPECT_NEAR(play.prop(i).y, 216 + 32 * (crates - i), 2) << crates;
    }
}

TEST(MovingBodies, ALiftStopsForACharacterOnItsCrateAndGoesOnWhenTheyStepOff) {
    TestLevel level = floored_level().solid({380, 200, 32, 32});
    add_lift(level, {300, 400, 200, 12}, {0, -350}, 60);
    level.prop({380, 368, 32, 32});
    Play play(level);
    play.run(200, {join_at(396, 358)});
    EXPECT_NEAR(play.view().seesaws[0].pose.position().y, 290, 2);
    EXPECT_EQ(play.centre().x, 396);
    EXPECT_NEAR(play.centre().y, 242, 1);
    play.run(20, {hold({.move = 1})}).run(60, {hold({})});
    EXPECT_NEAR(play.view().seesaws[0].pose.position().y, 270, 2);
}

TEST(MovingBodies, ARamPushesARowOfCratesToTheWallAndStops) {
    TestLevel level = floored_level().solid({500, 1000, 2, 100});
    add_lift(level, {100, 1060, 20, 39}, {600, 0}, 120);
    for (int i = 0; i < 4; ++i) level.prop({200 + 40 * i, 1068, 32, 32});
    Play play(level);
    play.run(240);
    for (int i = 0; i < 4; ++i) EXPECT_NEAR(play.prop(i).x, 388 + 32 * i, 2.5);
}

TEST(MovingBodies, ALiftRaisesATallStackWithoutStalling) {
    TestLevel level = floored_level();
    add_lift(level, {300, 1000, 200, 12}, {0, -400}, 60);
    for (int i = 1; i <= 10; ++i) level.prop({380, 1000 - 32 * i, 32, 32});
    EXPECT_NEAR(Play(level).run(180).view().seesaws[0].pose.position().y, 826, 2);
}

TEST(MovingBodies, AFallingCrateLandsOnALoosePlankFromAnyHeight) {
    for (const int top : {900, 592, 0, -1500}) {
        TestLevel level = floored_level().solid({280, 1008, 40, 92}).solid({480, 1008, 40, 92});
        level.prop({300, 1000, 200, 8});
        level.prop({392, top, 16, 16});
        EXPECT_NEAR(Play(level).run(220).prop(1).y, 992, 1) << top;
    }
}

TEST(MovingBodies, ACornerThatIsPressedIntoASeamOfTheGroundComesBackOut) {
    // The edges of two chunks meet at x = 128.
    for (const bool is_platform : {false, true}) {
        for (int eighths = -8; eighths <= 8; ++eighths) {
            TestLevel level(400, 400);
            if (is_platform) {
                add_platform(level, {0, 300, 400, 20});
            } else {
                level.solid({0, 300, 400, 20});
            }
            PropDefinition& post = level.prop({0, 50, 40, 60});
            post.angle_deg = 15;
            const Vec2 corner = Frame{{}, Rotation::of_degrees(post.angle_deg)}.to_world({20, 30});
            post.centre = Vec2{128 + static_cast<float>(eighths) / 8, 301.5F} - corner;
            Play play(level);
            EXPECT_LT(play.run(5).view().props.at(0).pose.frame().to_world({20, 30}).y, 300.5)
                << is_platform << ", " << eighths;
        }
    }
}

TEST(Stacks, ATowerAndAWallOfTwentyStandAndSleep) {
    for (const auto& [columns, side] : {std::pair{1, 32}, {4, 32}, {1, 16}}) {
        TestLevel level = floored_level();
        for (int i = 0; i < 20 * columns; ++i)
            level.prop({400 + side * (i % columns), 1100 - side * (1 + i / columns), side, side});
        Play play(level);
        const std::vector<PropView> settled = play.run(400).view().props;
        const Vec2 top = settled.back().pose.position();
        EXPECT_NEAR(top.x, 400 + side * (columns - 0.5), 2) << columns << " of " << side;
        // Each of the 19 contacts closes the two crates' skins, by 0.4 px.
        EXPECT_NEAR(top.y, 1100 - side * 19.5 + 7.6, 1) << columns << " of " << side;
        EXPECT_TRUE(play.run(200).view().props == settled) << columns << " of " << side;
    }
}

/// A closed shaft that a lift fills from wall to wall, so nothing can get round it.
TestLevel random_shaft(Random& random) {
    TestLevel level(200, 800);
    level.solid({0, 0, 200, 800}).level.solid.fill({20, 20, 160, 760}, false);
    add_lift(level, {10, 400, 180, random.integer(4, 16)}, {0, random.chance(0.5) ? -390.0F : 390.0F},
             static_cast<float>(random.integer(40, 300)));
    for (int i = 0; i < 8; ++i) {
        const Pixel size = random_pixel(random, {8, 6, 50, 26});
        level.prop({random.integer(22, 178 - size.x), (i < 4 ? 200 : 440) + 40 * (i % 4), size.x, size.y});
    }
    level.settings.weapons[weapon("grenade")].fuse = 0;
    level.settings.weapons[weapon("grenade")].knockback = 0;
    level.settings.character.health = 1'000'000;
    return level;
}

testing::AssertionResult each_is_on_its_own_side(const Play& play, EntityId upper_grenade) {
    constexpr float deepest_px = 4;
    const std::vector<Obstacle> bodies = obstacles_in(play.view(), play.sim.world());
    const auto is_astray = [&](Vec2 point, bool began_above) {
        return (play.on_seesaw(point).y < 0) != began_above || play.sim.world().blocked().at(pixel_at(point));
    };
    for (std::size_t i = 1; i < bodies.size(); ++i) {
        if (is_astray(bodies[i].frame.origin, i <= 4)) return testing::AssertionFailure() << "crate " << i;
        for (std::size_t other = 0; other < i; ++other) {
            const float depth = penetration_of(bodies[i].parts, bodies[other].parts).depth_px;
            if (depth > deepest_px)
                return testing::AssertionFailure() << i << " is " << depth << " px in " << other;
        }
    }
    for (std::size_t i = 0; i < 2; ++i) {
        if (!play.stands_free(i) || is_astray(to_vec(play.centre(i)), i == 0))
            return testing::AssertionFailure() << "character " << i;
    }
    for (const ProjectileView& shot : play.view().projectiles) {
        if (is_astray(to_vec(shot.position) * (1.0F / subpixels_per_px), shot.id == upper_grenade))
            return testing::AssertionFailure() << "grenade " << shot.id;
    }
    return testing::AssertionSuccess();
}

TEST(MovingBodies, NothingEndsInsideOrOnTheFarSideOfAnything) {
    // --gtest_shuffle --gtest_repeat=N tries other seeds.
    const int first = testing::GTEST_FLAG(shuffle) ? 24 * testing::UnitTest::GetInstance()->random_seed() : 0;
    for (int seed = first; seed < first + 24; ++seed) {
        Random random(seed);
        Play play(random_shaft(random));
        play.run(1, {join_at(100, 180), join_at(100, 700, "b"), Shoot{{30, 380}, {}, weapon("grenade")},
                     Shoot{{170, 430}, {}, weapon("grenade")}});
        const EntityId upper_grenade = play.view().projectiles.front().id;
        testing::AssertionResult apart = testing::AssertionSuccess();
        while (apart && play.sim.tick() < 600) {
            const Input input{.move = static_cast<std::int8_t>(random.integer(-1, 1)),
                              .jump = random.chance(0.3)};
            apart = each_is_on_its_own_side(play.run(10, {hold(input, random.chance(0.5) ? "a" : "b")}),
                                            upper_grenade);
        }
        EXPECT_TRUE(apart) << "seed " << seed << ", tick " << play.sim.tick();
    }
}

}  // namespace
}  // namespace rubble
