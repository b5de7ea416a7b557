#include "common/core/polygon.h"

#include <algorithm>
#include <limits>

namespace rubble {

Polygon box_polygon(Vec2 top_left, Vec2 size) {
    return {top_left, top_left + Vec2{size.x, 0}, top_left + size, top_left + Vec2{0, size.y}};
}

float signed_area(const Polygon& polygon) {
    float twice = 0;
    for (std::size_t i = 2; i < polygon.size(); ++i) {
        twice += cross(polygon[i - 1] - polygon[0], polygon[i] - polygon[0]);
    }
    return twice / 2;
}

Rect bounds_of(const Polygon& polygon) {
    if (polygon.empty()) return {};
    Vec2 low = polygon[0];
    Vec2 high = low;
    for (const Vec2 corner : polygon) {
        low = {std::min(low.x, corner.x), std::min(low.y, corner.y)};
        high = {std::max(high.x, corner.x), std::max(high.y, corner.y)};
    }
    const Pixel first = pixel_at(low);
    return {first.x, first.y, -floor_to_int(-high.x) - first.x, -floor_to_int(-high.y) - first.y};
}

bool contains(const Polygon& polygon, Vec2 point) {
    bool inside = false;
    for (std::size_t i = 0; i < polygon.size(); ++i) {
        const Vec2 a = polygon[i];
        const Vec2 b = polygon[(i + 1) % polygon.size()];
        if ((a.y > point.y) == (b.y > point.y)) continue;
        if (point.x < a.x + (point.y - a.y) / (b.y - a.y) * (b.x - a.x)) inside = !inside;
    }
    return inside;
}

std::pair<float, float> span_between(std::span<const Vec2> corners, float top, float bottom) {
    std::pair span{std::numeric_limits<float>::max(), std::numeric_limits<float>::lowest()};
    const auto include = [&](float x) { span = {std::min(span.first, x), std::max(span.second, x)}; };
    Vec2 from = corners.back();
    for (const Vec2 to : corners) {
        if (to.y >= top && to.y <= bottom) include(to.x);
        for (const float y : {top, bottom}) {
            if ((from.y < y) != (to.y < y))
                include(from.x + (y - from.y) / (to.y - from.y) * (to.x - from.x));
        }
        from = to;
    }
    return span;
}

}  // namespace rubble
