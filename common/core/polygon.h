#pragma once

#include <span>
#include <utility>

#include "common/core/geometry.h"

namespace rubble {

/// A rectangle's corners, clockwise on the screen.
Polygon box_polygon(Vec2 top_left, Vec2 size);

/// Positive when the corners run clockwise on the screen.
float signed_area(const Polygon& polygon);

/// The pixels that a polygon touches.
Rect bounds_of(const Polygon& polygon);

/// By the even-odd rule, so the polygon may be concave.
bool contains(const Polygon& polygon, Vec2 point);

/// The least and the greatest x of a convex outline between two heights. The first is the greater if it has
/// no point there.
std::pair<float, float> span_between(std::span<const Vec2> corners, float top, float bottom);

}  // namespace rubble
