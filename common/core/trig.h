#pragma once

#include "common/core/geometry.h"

// The C library's trigonometry differs between CPUs. These use only +, -, *, / and square roots, which IEEE
// 754 fixes to the bit.
namespace rubble {

inline constexpr double pi = 3.14159265358979323846;
inline constexpr double radians_per_degree = pi / 180;

struct SinCos {
    double sin = 0;
    double cos = 1;
};

/// Exact at multiples of 90 degrees. Angles that are not finite or beyond 1e15 count as 0.
SinCos sin_cos_degrees(double degrees);

/// The direction of (x, y) in degrees, in (-180, 180]; 0 for the zero vector.
double atan2_degrees(double y, double x);

/// The same direction, in (-180, 180].
double wrap_degrees(double degrees);

/// A turn about the origin, clockwise on the screen.
struct Rotation {
    float sin = 0;
    float cos = 1;

    static Rotation of_degrees(double degrees) {
        const SinCos exact = sin_cos_degrees(degrees);
        return {static_cast<float>(exact.sin), static_cast<float>(exact.cos)};
    }
    constexpr Vec2 apply(Vec2 v) const { return {cos * v.x - sin * v.y, sin * v.x + cos * v.y}; }
    constexpr Vec2 undo(Vec2 v) const { return {cos * v.x + sin * v.y, cos * v.y - sin * v.x}; }
};

/// Where a body's own frame lies in the world.
struct Frame {
    Vec2 origin;
    Rotation rotation;

    constexpr Vec2 to_world(Vec2 local) const { return origin + rotation.apply(local); }
    constexpr Vec2 to_local(Vec2 world) const { return rotation.undo(world - origin); }
};

}  // namespace rubble
