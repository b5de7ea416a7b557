#include "server/sim/physics/stepper.h"

#include <gtest/gtest.h>

#include "common/core/polygon.h"
#include "common/core/random.h"

namespace rubble {
namespace {

/// In two parts, as a level would have it.
std::vector<Polygon> regular_polygon(int sides, float radius_px) {
    std::vector<Polygon> halves(2);
    for (int i = 0; i <= sides / 2; ++i) {
        const Vec2 corner = Rotation::of_degrees(360.0 * i / sides).apply({radius_px, 0});
        halves[0].push_back(corner);
        halves[1].push_back(corner * -1);
    }
    return halves;
}

std::vector<Polygon> box_of_size(Vec2 size) {
    return {box_polygon(size * -0.5F, size)};
}

struct Yard {
    explicit Yard(double gravity = 980) : physics(make_physics(gravity)) {}

    b2Body& add(Vec2 centre, const std::vector<Polygon>& parts, b2BodyType type = b2_dynamicBody,
                float density = 1) const {
        return *make_body(*physics,
                          {.type = type, .position = centre, .category = category::prop, .density = density},
                          parts);
    }

    void run(int ticks, int substeps = 4) const {
        for (int tick = 0; tick < ticks; ++tick) step_physics(*physics, substeps, {});
    }

    std::unique_ptr<b2World> physics;
};

Vec2 place_px(const b2Body& body) {
    return to_px(body.GetWorldCenter());
}

TEST(Stepper, ACrushingForceThatNothingHoldsAnyMoreFlingsNothing) {
    for (const auto& [given_px_per_s, kept_px_per_s] : {std::pair{600.0F, 600.0F}, {60'000.0F, 0.0F}}) {
        const Yard yard(0);
        b2Body& plank = yard.add({}, box_of_size({90, 16}));
        plank.ApplyForceToCenter(plank.GetMass() / step_seconds * to_metres({given_px_per_s, 0}), true);
        yard.run(1);
        EXPECT_NEAR(to_px(plank.GetLinearVelocity()).x, kept_px_per_s, 1);
    }
}

TEST(Stepper, ARoundShapeIsACircleAndAHexagonIsNot) {
    const Yard yard;
    EXPECT_TRUE(is_round(*yard.add({}, regular_polygon(12, 6)).GetFixtureList()));
    EXPECT_FALSE(is_round(*yard.add({}, regular_polygon(6, 3)).GetFixtureList()));
    EXPECT_FALSE(is_round(*yard.add({}, regular_polygon(12, 40)).GetFixtureList()));
}

TEST(Stepper, ABallRestsWhereItsPictureTouchesAndRollsWithoutSlipping) {
    const Yard yard;
    yard.add({0, 110}, box_of_size({2000, 20}), b2_staticBody);
    b2Body& ball = yard.add({0, 50}, regular_polygon(12, 6));
    yard.run(60);
    EXPECT_NEAR(place_px(ball).y, 94, 0.5);
    add_velocity(ball, {90, 0});
    yard.run(60);
    // A disc keeps two thirds of its speed once it rolls.
    EXPECT_NEAR(to_px(ball.GetLinearVelocity()).x, 60, 2);
    EXPECT_NEAR(ball.GetAngularVelocity() * 6, 60, 2);
}

TEST(Stepper, NothingPassesAThinWallOrAThinBodyAtAnySpeed) {
    Random random(5);
    for (int trial = 0; trial < 300; ++trial) {
        const Yard yard(0);
        const b2BodyType type = std::array{b2_staticBody, b2_kinematicBody, b2_dynamicBody}[trial % 3];
        const b2Body& wall = yard.add({200, 0}, box_of_size({2, 4000}), type, 100);
        b2Body& thrown = yard.add({0, 0}, trial % 2 == 0 ? regular_polygon(12, 3) : box_of_size({2, 9}));
        const int speed = random.integer(200, 3800);
        add_velocity(thrown, to_vec({speed, random.integer(-300, 300)}));
        thrown.SetAngularVelocity(static_cast<float>(random.integer(-60, 60)));
        yard.run(70, trial % 5 == 0 ? 1 : 4);
        ASSERT_LT(wall.GetLocalPoint(thrown.GetWorldCenter()).x, 0) << trial;
    }
}

TEST(Stepper, ABodyThatIsStruckHardIsNotDrivenThroughTheWallBehindIt) {
    for (const float gap_px : {0.0F, 3.0F, 20.0F}) {
        const Yard yard(0);
        yard.add({105 + gap_px, 0}, box_of_size({2, 400}), b2_staticBody);
        const b2Body& light = yard.add({100, 0}, box_of_size({8, 8}));
        b2Body& heavy = yard.add({0, 0}, box_of_size({30, 30}), b2_dynamicBody, 20);
        add_velocity(heavy, {3000, 0});
        yard.run(30);
        EXPECT_LT(place_px(light).x, 101 + gap_px) << gap_px;
        EXPECT_LT(place_px(heavy).x, place_px(light).x - 17) << gap_px;
    }
}

TEST(Stepper, ABlowPassesThroughARowOfSleepersWithItsMomentum) {
    const Yard yard(0);
    std::vector<b2Body*> row(5);
    for (int i = 0; i < 5; ++i) row[i] = &yard.add(to_vec({100 + 16 * i, 0}), box_of_size({16, 16}));
    yard.run(40);
    ASSERT_FALSE(row[0]->IsAwake());
    row.push_back(&yard.add({0, 0}, box_of_size({16, 16})));
    add_velocity(*row.back(), {600, 0});
    yard.run(30);
    float speeds = 0;
    for (const b2Body* body : row) speeds += to_px(body->GetLinearVelocity()).x;
    EXPECT_NEAR(speeds, 600, 1);
    EXPECT_GT(to_px(row[4]->GetLinearVelocity()).x, 60);
}

TEST(Stepper, WhatLiesOnAKinematicBodySleepsUntilThatMoves) {
    const Yard yard;
    b2Body& tray = yard.add({0, 110}, box_of_size({200, 20}), b2_kinematicBody);
    const b2Body& crate = yard.add({0, 90}, box_of_size({20, 20}));
    yard.run(60);
    EXPECT_FALSE(crate.IsAwake());
    tray.SetLinearVelocity(to_metres({0, 30}));
    yard.run(60);
    EXPECT_NEAR(place_px(crate).y, 120, 1);
}

TEST(Stepper, OnlyShapesThatTouchOrNearlyDoHaveContacts) {
    const Yard yard;
    yard.add({0, 110}, box_of_size({2000, 20}), b2_staticBody);
    for (int i = 0; i < 50; ++i) yard.add(to_vec({19 * i - 500, 0}), box_of_size({16, 16}));
    yard.run(15);
    EXPECT_EQ(yard.physics->GetContactCount(), 0);
    yard.run(30);
    EXPECT_EQ(yard.physics->GetContactCount(), 50);
}

}  // namespace
}  // namespace rubble
