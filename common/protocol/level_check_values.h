#pragma once

#include <algorithm>
#include <string>
#include <string_view>

#include "common/core/error.h"
#include "common/protocol/level_check.h"

// Checks of one value of a level. Each throws an InputError that says what it is and what it must be.
namespace rubble::level_values {

/// NaN is in no range.
inline void require_range(std::string_view what, double value, double low, double high) {
    if (value >= low && value <= high) return;
    throw InputError("{} is {}, and must be from {} to {}", what, value, low, high);
}

inline void require_range(std::string_view what, double value, NumberRange range) {
    require_range(what, value, range.low, range.high);
}

inline void require_index(std::string_view what, std::size_t index, std::size_t count) {
    if (index >= count) throw InputError("there is no {} {}", what, index);
}

inline void require_at_most(std::string_view what, std::uint64_t count, std::uint64_t limit) {
    if (count > limit) throw InputError("there are {} {}, and the limit is {}", count, what, limit);
}

inline void require_place(std::string_view what, double x, double y, double reach = max_coordinate_px) {
    require_range(what, x, -reach, reach);
    require_range(what, y, -reach, reach);
}

inline void require_place(std::string_view what, Vec2 point) {
    require_place(what, point.x, point.y);
}

inline void require_rect(std::string_view what, Rect rect, int min_side, int max_side, int reach) {
    if (std::min(rect.width, rect.height) < min_side || std::max(rect.width, rect.height) > max_side) {
        throw InputError("{} is {} by {}, and each side must be from {} to {}", what, rect.width, rect.height,
                         min_side, max_side);
    }
    const std::string corner = fmt::format("a corner of {}", what);
    require_place(corner, rect.x, rect.y, reach);
    require_place(corner, rect.right(), rect.bottom(), reach);
}

inline void require_points(std::string_view what, const Polygon& points) {
    require_at_most("points", points.size(), max_polygon_points);
    for (const Vec2 point : points) require_place(what, point);
}

inline void require_label(std::string_view name) {
    require_at_most("bytes in its name", name.size(), max_label_bytes);
}

template <typename Enum>
void require_choice(std::string_view what, Enum value, Enum last) {
    require_range(what, static_cast<int>(value), 0, static_cast<int>(last));
}

}  // namespace rubble::level_values
