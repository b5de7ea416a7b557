#include "common/world/level.h"

#include <algorithm>

#include "common/core/polygon.h"
#include "common/world/limits.h"

namespace rubble {

const Material& Level::material(MaterialId id) const {
    static const Material plain;
    return id == 0 || id > materials.size() ? plain : materials[id - 1];
}

bool is_usable_part(const Polygon& part) {
    const std::size_t corners = part.size();
    if (corners < 3 || corners > 8) return false;
    float farthest = 0;
    for (std::size_t i = 0; i < corners; ++i) {
        if (!within_reach(part[i])) return false;
        farthest = std::max(farthest, length(part[i]));
        const Vec2 edge = part[(i + 1) % corners] - part[i];
        if (length(edge) < 0.5F) return false;
        for (std::size_t other = 2; other < corners; ++other) {
            constexpr float least_bulge_px = 0.01F;
            if (cross(edge, part[(i + other) % corners] - part[i]) < least_bulge_px * length(edge))
                return false;
        }
    }
    const float area = signed_area(part);
    return area >= 0.125F && (farthest <= 1024 || area * 10'000 >= farthest * farthest);
}

float radius_of(const BodyShape& shape) {
    float radius = 1;
    for (const Polygon& part : shape.parts) {
        for (const Vec2 corner : part) radius = std::max(radius, length(corner));
    }
    return radius;
}

bool Level::has_edges() const {
    return std::ranges::any_of(materials, [](const Material& one) { return one.edge.has_value(); });
}

}  // namespace rubble
