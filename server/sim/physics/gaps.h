#pragma once

#include <functional>
#include <optional>

#include <box2d/box2d.h>

// How far apart two shapes are, and when on their way they meet. Lengths are in metres.
//
// A gap is taken along a separating axis. Until the shapes have come that far along it, counting their turns
// as the arcs of their furthest points, they cannot touch and need not be looked at. Stepping on by that much
// each time is conservative advancement (Mirtich, 1996).
namespace rubble {

struct Gap {
    /// Negative if they overlap. It is never more than the true distance.
    float width = 0;
    /// From the first shape to the second.
    b2Vec2 axis{0, 0};
};

/// Of a circle and another shape, the circle must be the second.
Gap gap_between(const b2FixtureProxy& first, const b2Transform& a, const b2FixtureProxy& second,
                const b2Transform& b);

/// How far a turn of a radian can move a fixture's outline.
float reach_of(const b2Fixture& fixture);

b2Transform transform_at(const b2Body& body, const b2Position& place);

/// The motion of a shape's body through a step.
struct BodyPath {
    b2Position from;
    b2Position to;
    float reach = 0;

    b2Position at(float share) const {
        return {from.c + share * (to.c - from.c), from.a + share * (to.a - from.a)};
    }
};

/// Box2D's shapes rest a little way in each other. One that is swept stops before it is this deep.
inline constexpr float deepest_sweep = 3 * b2_linearSlop;
/// What is that deep already may sink this much further in a step, or it could not roll or slide.
inline constexpr float sweep_creep = 1.5F * b2_linearSlop;

/// The moment at which two shapes touch and are about to sink in too far.
struct Impact {
    /// Of the step.
    float share = 0;
    Gap gap;
    /// How much deeper they would be at its end.
    float sinking = 0;
};

/// There is none where shapes only graze, or meet at a side of the ground that cannot be reached.
/// Their contact is asked for only if they come to touch.
std::optional<Impact> first_impact(const b2FixtureProxy& first, const BodyPath& a,
                                   const b2FixtureProxy& second, const BodyPath& b,
                                   const std::function<b2Contact&()>& contact);

}  // namespace rubble
