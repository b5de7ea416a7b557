#pragma once

#include <algorithm>
#include <compare>
#include <vector>

// x grows to the right and y downwards. A positive angle turns clockwise on the screen.
namespace rubble {

/// A whole pixel. It covers the square from (x, y) to (x + 1, y + 1).
struct Pixel {
    int x = 0;
    int y = 0;

    bool operator==(const Pixel&) const = default;
    friend constexpr Pixel operator+(Pixel a, Pixel b) { return {a.x + b.x, a.y + b.y}; }
    friend constexpr Pixel operator-(Pixel a, Pixel b) { return {a.x - b.x, a.y - b.y}; }
};

/// The pixels from (x, y) up to, but not including, (right, bottom).
struct Rect {
    int x = 0;
    int y = 0;
    int width = 0;
    int height = 0;

    bool operator==(const Rect&) const = default;
    constexpr int right() const { return x + width; }
    constexpr int bottom() const { return y + height; }
    constexpr bool empty() const { return width <= 0 || height <= 0; }
    constexpr bool contains(Pixel p) const { return p.x >= x && p.x < right() && p.y >= y && p.y < bottom(); }
    constexpr Rect moved(Pixel by) const { return {x + by.x, y + by.y, width, height}; }
    constexpr Rect grown(int by) const { return {x - by, y - by, width + 2 * by, height + 2 * by}; }
};

constexpr Rect intersection(Rect a, Rect b) {
    const int x = std::max(a.x, b.x);
    const int y = std::max(a.y, b.y);
    return {x, y, std::max(0, std::min(a.right(), b.right()) - x),
            std::max(0, std::min(a.bottom(), b.bottom()) - y)};
}

constexpr bool overlap(Rect a, Rect b) {
    return !intersection(a, b).empty();
}

/// The smallest rectangle that holds both.
constexpr Rect enclosing(Rect a, Rect b) {
    if (a.empty()) return b;
    if (b.empty()) return a;
    const int x = std::min(a.x, b.x);
    const int y = std::min(a.y, b.y);
    return {x, y, std::max(a.right(), b.right()) - x, std::max(a.bottom(), b.bottom()) - y};
}

/// Division that rounds towards minus infinity, for a positive divisor.
constexpr int floor_div(int value, int divisor) {
    return value / divisor - (value % divisor < 0 ? 1 : 0);
}

constexpr int floor_to_int(double value) {
    const int truncated = static_cast<int>(value);
    return truncated - (value < truncated ? 1 : 0);
}

constexpr int round_to_int(double value) {
    return floor_to_int(value + 0.5);
}

/// A point or a direction, in pixels unless its name says otherwise.
struct Vec2 {
    float x = 0;
    float y = 0;

    bool operator==(const Vec2&) const = default;
    friend constexpr Vec2 operator+(Vec2 a, Vec2 b) { return {a.x + b.x, a.y + b.y}; }
    friend constexpr Vec2 operator-(Vec2 a, Vec2 b) { return {a.x - b.x, a.y - b.y}; }
    friend constexpr Vec2 operator*(Vec2 a, float scale) { return {a.x * scale, a.y * scale}; }
};

constexpr float dot(Vec2 a, Vec2 b) {
    return a.x * b.x + a.y * b.y;
}

constexpr float cross(Vec2 a, Vec2 b) {
    return a.x * b.y - a.y * b.x;
}

inline float length(Vec2 v) {
    return __builtin_sqrtf(dot(v, v));
}

constexpr Vec2 to_vec(Pixel p) {
    return {static_cast<float>(p.x), static_cast<float>(p.y)};
}

/// The pixel that a point lies in.
constexpr Pixel pixel_at(Vec2 v) {
    return {floor_to_int(v.x), floor_to_int(v.y)};
}

constexpr Pixel rounded(Vec2 v) {
    return {round_to_int(v.x), round_to_int(v.y)};
}

using Polygon = std::vector<Vec2>;

}  // namespace rubble
