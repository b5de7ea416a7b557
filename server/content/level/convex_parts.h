#pragma once

#include <optional>
#include <vector>

#include "common/core/geometry.h"

namespace rubble {

/// Convex parts that pass is_usable_part() and cover an outline of either winding, but for slivers too thin
/// for Box2D. There is no answer for an outline that crosses itself.
std::optional<std::vector<Polygon>> convex_parts(Polygon outline);

}  // namespace rubble
