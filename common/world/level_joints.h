#pragma once

#include <cstdint>
#include <string>

#include "common/core/geometry.h"

namespace rubble {

enum class JointKind : std::uint8_t { hinge, rope, weld, spring, slider };

/// `backdrop` is the world itself, which never lets go: the far end of a point drawn on a lone body.
enum class JointHolder : std::uint8_t { backdrop, ground, prop, seesaw };

struct JointEnd {
    JointHolder holder = JointHolder::backdrop;
    /// A place in the level's props or seesaws.
    std::uint32_t index = 0;
    /// In the world, as the round begins.
    Vec2 point;
    /// For `ground`: the pixel of terrain, solid, platform or breakable tile that holds it, at or near
    /// `point`.
    Pixel ground_pixel;
    bool operator==(const JointEnd&) const = default;
};

struct JointDefinition {
    std::string name;
    JointKind kind = JointKind::hinge;
    /// `a` is always a body, and `b` is never the same one.
    JointEnd a;
    JointEnd b;
    /// The unit vector along which a slider moves `a`.
    Vec2 axis{1, 0};
    /// A rope's greatest length, or a spring's at rest.
    float length_px = 0;
    /// Forces are in the weights of a crate of 32 by 32 px. With 0, it never breaks.
    float break_force = 0;
    /// Of `a` against `b`: degrees a second clockwise for a hinge, px/s for a slider. With 0, it has no
    /// motor.
    float motor_speed = 0;
    /// The most that the motor gives; for a hinge, at an arm of 32 px.
    float motor_force = 1'000;
    /// A spring's swings a second, and its damping ratio.
    float stiffness_hz = 2;
    float damping = 0.3F;
    /// How far a hinge turns, in degrees, or a slider moves, in px, from its start. Equal values set no
    /// limit.
    float lower_limit = 0;
    float upper_limit = 0;
    bool operator==(const JointDefinition&) const = default;
};

}  // namespace rubble
