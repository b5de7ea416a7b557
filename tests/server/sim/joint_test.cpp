#include "tests/server/sim/play.h"
#include "tests/support/furniture.h"

namespace rubble {
namespace {

JointEnd on_prop(std::uint32_t index, Vec2 point) {
    return {JointHolder::prop, index, point};
}

JointEnd on_ground(Pixel pixel) {
    return {JointHolder::ground, 0, to_vec(pixel), pixel};
}

JointDefinition& add_joint(TestLevel& level, JointKind kind, JointEnd a, JointEnd b) {
    return level.level.joints.emplace_back(
        JointDefinition{.name = "it", .kind = kind, .a = a, .b = b, .length_px = length(a.point - b.point)});
}

/// A crate with its centre at `centre`, tied to terrain at (300, 100).
TestLevel hanging_crate(JointKind kind, Pixel centre) {
    TestLevel level = TestLevel(800, 600).terrain({290, 90, 20, 11}).solid({0, 500, 800, 20});
    level.prop({centre.x - 16, centre.y - 16, 32, 32});
    add_joint(level, kind, on_prop(0, to_vec(centre)), on_ground({300, 100}));
    return level;
}

TEST(Rope, SwingsACrateAndNeverStretches) {
    for (const float weight : {1.0F, 100.0F}) {
        TestLevel level = hanging_crate(JointKind::rope, {400, 100});
        level.level.props[0].weight = weight;
        Play play(level);
        float leftmost = 400;
        for (int tick = 0; tick < 300; ++tick) {
            ASSERT_LE(length(play.run(1).prop() - Vec2{300, 100}), 101);
            leftmost = std::min(leftmost, play.prop().x);
        }
        EXPECT_LT(leftmost, 205);
        EXPECT_LE(length(to_vec(play.view().joints.at(0).a) * (1.0F / subpixels_per_px) - play.prop()),
                  0.01F);
    }
}

TEST(Rope, HangsSlack) {
    TestLevel level = hanging_crate(JointKind::rope, {300, 150});
    level.level.joints[0].length_px = 200;
    EXPECT_NEAR(Play(level).run(120).prop().y, 300, 1);
}

TEST(Spring, SagsUnderACharacterWhoStandsStillAndRisesWhenTheyLeave) {
    TestLevel level = hanging_crate(JointKind::spring, {300, 200});
    add_joint(level, JointKind::slider, on_prop(0, {300, 200}), {.point = {300, 200}}).axis = {0, 1};
    Play play(level);
    const float unloaded = play.run(300).prop().y;
    EXPECT_GT(play.run(600, {join_at(300, 170)}).prop().y, unloaded + 2);
    EXPECT_NEAR(play.run(300, {Leave{"a"}}).prop().y, unloaded, 0.5);
}

TEST(Joint, BreaksWhenItsGroundIsCarvedAndComesBackWithTheRound) {
    Play play(hanging_crate(JointKind::rope, {300, 200}));
    EXPECT_EQ(play.run(120).run(1, {Carve{{291, 91}, 3}}).view().joints.size(), 1U);
    EXPECT_EQ(play.run(1, {Carve{{300, 100}, 3}}).view().joints.size(), 0U);
    EXPECT_EQ(play.events.back().type, EventType::joint_broken);
    EXPECT_EQ(play.events.back().text, "it");
    EXPECT_NEAR(play.run(120).prop().y, 484, 1);
    EXPECT_NEAR(play.run(60, {Restart{}}).prop().y, 200, 1);
}

TEST(Joint, GoesWithItsBody) {
    TestLevel level = hanging_crate(JointKind::rope, {300, 200});
    level.level.props[0].kind = PropClass::enemy;
    level.level.props[0].health = 1;
    level.level.joints[0].break_force = 50;
    Play play(level);
    play.run(30, {Shoot{{200, 200}, {900, 0}}});
    EXPECT_TRUE(play.view().joints.empty());
    EXPECT_EQ(play.count(EventType::joint_broken), 1);
}

TEST(Joint, BearsItsBreakForceInCratesAndNoMore) {
    for (const float weight : {2.8F, 3.2F}) {
        TestLevel level = hanging_crate(JointKind::rope, {300, 200});
        level.level.props[0].weight = weight;
        level.level.joints[0].break_force = 3;
        EXPECT_EQ(Play(level).run(60).count(EventType::joint_broken), weight > 3 ? 1 : 0);
    }
}

TEST(Spring, SettlesWhereItsStiffnessBearsTheWeight) {
    // g / (2 pi f)^2 is 6.2 px at 2 Hz.
    EXPECT_NEAR(Play(hanging_crate(JointKind::spring, {300, 200})).run(240).prop().y, 206.2, 0.5);
}

TEST(Weld, HoldsABeamLevelWhereAHingeLetsItSwingToItsLimit) {
    const auto angle_with = [](JointKind kind) {
        TestLevel level(800, 600);
        level.prop({300, 100, 100, 10});
        JointDefinition& joint = add_joint(level, kind, on_prop(0, {305, 105}), {.point = {305, 105}});
        joint.lower_limit = -10;
        joint.upper_limit = 40;
        return Play(level).run(120).view().props.at(0).pose.degrees();
    };
    EXPECT_NEAR(angle_with(JointKind::weld), 0, 0.5);
    EXPECT_NEAR(angle_with(JointKind::hinge), 40, 2);
}

/// Twelve crates of 32 by 12 px, welded in a row from (100, 256) rightwards.
void add_welded_beam(TestLevel& level) {
    for (std::uint32_t i = 0; i < 12; ++i) {
        level.prop({100 + 32 * static_cast<int>(i), 250, 32, 12});
        const Vec2 point{100.0F + 32 * static_cast<float>(i), 256};
        if (i > 0) add_joint(level, JointKind::weld, on_prop(i, point), on_prop(i - 1, point));
    }
}

/// How far the beam's worst crate is from where the first one's frame has it.
float bend_of_beam(const Play& play) {
    float bend = 0;
    for (std::size_t i = 1; i < 12; ++i) {
        const Vec2 place = play.view().props.at(0).pose.frame().to_local(play.prop(i));
        bend = std::max(bend, length(place - Vec2{32 * static_cast<float>(i), 0}));
    }
    return bend;
}

TEST(Weld, KeepsALongBeamStraightFromAWallUnderALoadAndLetsItSleep) {
    TestLevel level(800, 600);
    add_welded_beam(level);
    add_joint(level, JointKind::weld, on_prop(0, {100, 256}), {.point = {100, 256}});
    level.prop({440, 150, 32, 32}).weight = 3;
    Play play(level);
    for (int tick = 0; tick < 200; ++tick) ASSERT_NEAR(play.run(1).prop(11).y, 256, 2) << tick;
    EXPECT_NEAR(play.prop(12).y, 234, 1);
    const std::vector<PropView> settled = play.view().props;
    EXPECT_TRUE(play.run(10).view().props == settled);
}

TEST(Weld, AtTheWallFeelsTheWholeBeamsTorque) {
    // The beam weighs 4.5 crates, at an arm of 6 times 32 px.
    for (const float break_force : {26.0F, 28.0F}) {
        TestLevel level(800, 600);
        add_welded_beam(level);
        add_joint(level, JointKind::weld, on_prop(0, {100, 256}), {.point = {100, 256}}).break_force =
            break_force;
        EXPECT_EQ(Play(level).run(30).count(EventType::joint_broken), break_force < 27 ? 1 : 0);
    }
}

TEST(Weld, LetsALooseBeamFallAndTipAsOneBody) {
    TestLevel level = TestLevel(800, 600).solid({0, 500, 800, 20}).solid({200, 420, 20, 80});
    add_welded_beam(level);
    Play play(level);
    for (int tick = 0; tick < 240; ++tick) ASSERT_LT(bend_of_beam(play.run(1)), 12) << tick;
    EXPECT_LT(bend_of_beam(play), 1);
    EXPECT_NEAR(play.prop(11).y, 490, 3);
    const std::vector<PropView> settled = play.view().props;
    EXPECT_TRUE(play.run(10).view().props == settled);
}

/// A plank about (400, 400), with a crate jointed to it 76 px to the right.
TestLevel plank_with(JointKind kind, int crate_y) {
    TestLevel level(800, 800);
    level.seesaw({300, 390, 200, 20});
    level.prop({460, crate_y - 16, 32, 32});
    const Vec2 hook{476, 400};
    const bool has_length = kind == JointKind::rope || kind == JointKind::spring;
    add_joint(level, kind, on_prop(0, has_length ? to_vec({476, crate_y}) : hook),
              {JointHolder::seesaw, 0, hook});
    return level;
}

TEST(JointedLoad, LowersItsEndOfAKinematicSeesawFromAboveOrBelow) {
    for (const auto& [kind, y] : {std::pair{JointKind::weld, 374},
                                  {JointKind::weld, 426},
                                  {JointKind::hinge, 426},
                                  {JointKind::rope, 500},
                                  {JointKind::spring, 500}})
        EXPECT_NEAR(Play(plank_with(kind, y)).run(120).angle(), 15, 1.5) << static_cast<int>(kind) << y;
}

TEST(JointedLoad, WeighsNothingOnASlackRope) {
    TestLevel level = plank_with(JointKind::rope, 500).solid({0, 516, 800, 20});
    level.level.joints[0].length_px = 120;
    EXPECT_EQ(Play(level).run(60).angle(), 0);
}

TEST(JointedLoad, StopsTheSeesawWhenItMeetsTheGround) {
    for (const JointKind kind : {JointKind::weld, JointKind::hinge}) {
        TestLevel level = plank_with(kind, 426).solid({0, 452, 800, 20});
        level.level.joints[0].upper_limit = 1;
        Play play(level);
        EXPECT_NEAR(play.run(240).angle(), 7.5, 2);
        EXPECT_EQ(play.view().joints.size(), 1U);
    }
}

TEST(Hinge, ComesToRestWithAFarLoadWeldedToIt) {
    TestLevel level(800, 600);
    level.prop({392, 92, 16, 16});
    level.prop({420, 240, 40, 40});
    add_joint(level, JointKind::hinge, on_prop(0, {400, 100}), {.point = {400, 100}});
    add_joint(level, JointKind::weld, on_prop(1, {400, 100}), on_prop(0, {400, 100}));
    Play play(level);
    const Vec2 load = play.run(ticks_in(30)).prop(1);
    EXPECT_NEAR(load.x, 400, 2);
    EXPECT_EQ(play.run(40).prop(1), load);
}

TEST(JointedLoad, HoldsBackALiftThatWouldDragItThroughAPlatform) {
    for (const JointKind kind : {JointKind::hinge, JointKind::rope}) {
        TestLevel level(400, 600);
        add_platform(level, {50, 300, 300, 2});
        add_lift(level, {170, 330, 60, 10}, {0, 200}, 20);
        level.prop({190, 280, 20, 20});
        const Vec2 hook{200, 290};
        add_joint(level, kind, on_prop(0, hook),
                  {JointHolder::seesaw, 0, kind == JointKind::rope ? Vec2{200, 335} : hook});
        EXPECT_NEAR(Play(level).run(300).prop().y, 290, 3);
    }
}

TEST(Hinge, KeepsToItsLimitsWhileItsSeesawTurnsRoundAndRound) {
    TestLevel level = plank_with(JointKind::hinge, 374);
    level.settings.seesaw.free = true;
    level.settings.seesaw.slowdown = 0;
    level.level.props[0].centre.x = level.level.joints[0].a.point.x = level.level.joints[0].b.point.x = 400;
    level.level.joints[0].lower_limit = -10;
    level.level.joints[0].upper_limit = 10;
    level.prop({305, 358, 32, 32}).weight = 10;
    Play play(level);
    double turned = 0;
    for (int tick = 0; tick < 700; ++tick) {
        turned += play.run(1).speed() * tick_seconds;
        ASSERT_NEAR(wrap_degrees(play.view().props[0].pose.degrees() - play.angle()), 0, 14) << tick;
    }
    EXPECT_GT(std::abs(turned), 720);
}

TEST(Slider, DrivesAlongItsAxisToItsLimit) {
    TestLevel level(800, 600);
    level.prop({284, 84, 32, 32});
    JointDefinition& slider =
        add_joint(level, JointKind::slider, on_prop(0, {300, 100}), {.point = {300, 100}});
    slider.motor_speed = 60;
    slider.upper_limit = 100;
    Play play(level);
    EXPECT_NEAR(play.run(60).prop().x, 360, 1);
    EXPECT_NEAR(play.run(120).prop().x, 400, 1);
    EXPECT_NEAR(play.prop().y, 100, 0.5);
}

TEST(Motor, TurnsAMillThatCarriesACharacterUp) {
    TestLevel level(800, 600);
    level.prop({200, 300, 300, 10});
    add_joint(level, JointKind::hinge, on_prop(0, {350, 305}), {.point = {350, 305}}).motor_speed = 10;
    Play play(level);
    play.run(120, {join_at(230, 290)});
    EXPECT_NEAR(play.view().props[0].pose.degrees(), 20, 0.5);
    EXPECT_EQ(play.player().state.support, play.view().props[0].id);
    EXPECT_NEAR(play.centre().y, 248, 3);
}

TEST(Motor, GoesOnTurningAPaddleInWater) {
    TestLevel level(800, 600);
    level.level.zones.emplace_back(Zone{.drag = 1, .buoyancy = 1}).outline = {
        {0, 300}, {800, 300}, {800, 600}, {0, 600}};
    level.prop({320, 300, 60, 10});
    add_joint(level, JointKind::hinge, on_prop(0, {350, 305}), {.point = {350, 305}}).motor_speed = 90;
    Play play(level);
    const double before = play.run(ticks_in(120)).view().props[0].pose.degrees();
    EXPECT_NEAR(wrap_degrees(play.run(60).view().props[0].pose.degrees() - before), 90, 1);
}

TestLevel bridge_level(float break_force) {
    TestLevel level = TestLevel(800, 600).terrain({0, 200, 200, 100}).terrain({584, 200, 200, 100});
    for (std::uint32_t i = 0; i < 12; ++i) level.prop({200 + 32 * static_cast<int>(i), 200, 32, 8});
    for (std::uint32_t i = 0; i <= 12; ++i) {
        const Vec2 point{200.0F + 32 * static_cast<float>(i), 204};
        JointEnd far = i % 12 == 0 ? on_ground({i == 0 ? 199 : 584, 204}) : on_prop(i - 1, point);
        far.point = point;
        add_joint(level, JointKind::hinge, on_prop(std::min(i, 11U), point), far).break_force = break_force;
    }
    return level;
}

TEST(Bridge, SagsAndIsWalkedAcross) {
    Play play(bridge_level(200));
    play.run(120).run(1, {join_at(150, 190), hold({.move = 1})});
    int lowest = 0;
    for (int tick = 0; tick < 270; ++tick) lowest = std::max(lowest, play.run(1).centre().y);
    EXPECT_GT(lowest, 193);
    EXPECT_LT(lowest, 240);
    EXPECT_GT(play.centre().x, 650);
    EXPECT_EQ(play.view().joints.size(), 13U);
}

TEST(Bridge, FallsAsleep) {
    Play play(bridge_level(200));
    const std::vector<PropView> settled = play.run(600).view().props;
    EXPECT_TRUE(play.run(7).view().props == settled);
}

TEST(Bridge, PartsUnderTooGreatALoad) {
    TestLevel level = bridge_level(200);
    level.prop({376, 100, 32, 32}).weight = 50;
    Play play(level);
    play.run(180);
    EXPECT_GE(play.count(EventType::joint_broken), 1);
    EXPECT_GE(play.count(EventType::out_of_bounds), 1);
}

TEST(RigidSeesaw, ThatHitsGroundStopsThereUntilItIsCarved) {
    TestLevel level = TestLevel(800, 600).terrain({0, 240, 800, 300}).solid({390, 200, 20, 40});
    level.seesaw({250, 195, 300, 10}, SeesawMode::rigid).hits_ground = true;
    level.prop({480, 163, 32, 32});
    Play play(level);
    // The lower corner is 150 px out and 5 px down, and the ground 40 px down.
    EXPECT_NEAR(play.run(180).angle(), 13.5, 0.3);
    // Then the crater's rim, 100 px out.
    EXPECT_NEAR(play.run(60, {Carve{{540, 240}, 40}}).angle(), 19.1, 0.4);
    level.level.seesaws[0].hits_ground = false;
    EXPECT_GT(Play(level).run(180).angle(), 16);
}

}  // namespace
}  // namespace rubble
