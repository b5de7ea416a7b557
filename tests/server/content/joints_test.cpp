#include "tests/server/content/fixtures.h"

namespace rubble {
namespace {

/// Terrain down to y = 20, and below it two crates with a gap of 2 px at x = 61.
Folder crates_under_a_roof(std::string_view joint) {
    return scenario_with(fmt::format(R"([[object]]
        class = "joint"
        {}
        [[object]]
        class = "terrain"
        width = 320
        height = 20
        [[object]]
        class = "crate"
        x = 40
        y = 100
        width = 20
        height = 20
        [[object]]
        class = "crate"
        x = 62
        y = 100
        width = 20
        height = 20)",
                                     joint));
}

JointDefinition joint_of(std::string_view keys) {
    return crates_under_a_roof(keys).level("s.toml").joints.at(0);
}

TEST(JointObject, ALineIsARopeFromItsBodyToTheGroundWhicheverWayItWasDrawn) {
    for (const char* line : {"polyline = [[50, 20], [50, 100]]", "polyline = [[50, 100], [50, 20]]"}) {
        const JointDefinition rope = joint_of(line);
        EXPECT_EQ(rope.kind, JointKind::rope);
        EXPECT_EQ(rope.a, (JointEnd{JointHolder::prop, 0, {50, 100}}));
        EXPECT_EQ(std::tuple(rope.b.holder, rope.b.point, rope.b.ground_pixel.y),
                  std::tuple(JointHolder::ground, Vec2{50, 20}, 19));
        EXPECT_EQ(rope.length_px, 80);
    }
}

TEST(JointObject, APointHingesTwoBodiesOrPinsALoneOneToTheWorld) {
    const JointDefinition hinge = joint_of("x = 61\ny = 110\nbreak_force = 7");
    EXPECT_EQ(std::tuple(hinge.kind, hinge.a.index, hinge.b.holder, hinge.b.index, hinge.break_force),
              std::tuple(JointKind::hinge, 1U, JointHolder::prop, 0U, 7));
    const JointDefinition mill = joint_of("x = 50\ny = 110\nmotor_speed = 90");
    EXPECT_EQ(std::tuple(mill.a.index, mill.b, mill.motor_speed),
              std::tuple(0U, JointEnd{JointHolder::backdrop, 0, {50, 110}}, 90));
}

TEST(JointObject, ASliderRunsAlongItsLineOrItsRotation) {
    EXPECT_EQ(joint_of("kind = 'slider'\npolyline = [[50, 110], [50, 10]]").axis, (Vec2{0, -1}));
    EXPECT_EQ(joint_of("kind = 'slider'\nx = 50\ny = 110\nrotation = 90").axis, (Vec2{0, 1}));
}

TEST(JointObject, HoldsOnToABreakableTile) {
    const Level level = Folder()
                            .with_map(row_layer(R"(name="breakable")", "1") + R"(<objectgroup>
        <object class="crate" y="30" width="8" height="8"/><object class="joint"><polyline points="4,4 4,34"/></object></objectgroup>)")
                            .level();
    EXPECT_EQ(level.joints.at(0).b, (JointEnd{JointHolder::ground, 0, {4, 4}, {4, 4}}));
}

TEST(JointObject, AMistakeIsNamedWithItsPlace) {
    const std::pair<std::string, std::string> cases[] = {
        {"polyline = [[50, 60], [50, 100]]",
         "s.toml:3: [[object]]: there is nothing under this joint's end at (50, 60)"},
        {"x = 200\ny = 60", "nothing under this joint's end at (200, 60)"},
        {"x = 200\ny = 10", "on ground alone"},
        {"polyline = [[5, 5], [50, 5]]", "both ends of this joint are on ground"},
        {"polyline = [[42, 105], [50, 105]]", "on the same body"},
        {"polyline = [[0, 0], [1, 1], [2, 0]]", "a polyline of two points, and this has 3"},
        {"kind = 'hnige'", R"(did you mean "hinge"?)"},
        {"kind = 'rope'", "this rope has no length"},
        {"kind = 'weld'\nmotor_speed = 3", "s.toml:6: [[object]]: only a hinge or a slider"},
        {"break_force = -1", "break_force must be a number from 0"}};
    for (const auto& [keys, message] : cases)
        EXPECT_THAT(crates_under_a_roof(keys).error("s.toml"), HasSubstr(message));
}

}  // namespace
}  // namespace rubble
