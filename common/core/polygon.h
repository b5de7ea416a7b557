#pragma once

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

}  // namespace rubble
