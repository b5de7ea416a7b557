#include "server/sim/entities/convex.h"

#include <limits>

namespace rubble {
namespace {

constexpr float endless_px = std::numeric_limits<float>::max();

/// Through the face of `part` that `other`, moved by `shift`, is least behind.
Penetration through_faces(const Polygon& part, const Polygon& other, Vec2 shift) {
    Penetration least{endless_px, {}};
    Vec2 from = part.back();
    for (const Vec2 to : part) {
        const Vec2 outward = Vec2{to.y - from.y, from.x - to.x} * (1 / length(to - from));
        float depth = -endless_px;
        for (const Vec2 corner : other) depth = std::max(depth, dot(outward, from - corner - shift));
        if (depth < least.depth_px) least = {depth, outward};
        from = to;
    }
    return least;
}

}  // namespace

Penetration penetration_of(std::span<const Polygon> first, std::span<const Polygon> second, Vec2 shift) {
    Penetration deepest{-endless_px, {}};
    for (const Polygon& a : first) {
        for (const Polygon& b : second) {
            Penetration least = through_faces(a, b, shift * -1);
            if (least.depth_px <= deepest.depth_px) continue;
            const Penetration back = through_faces(b, a, shift);
            if (back.depth_px < least.depth_px) least = {back.depth_px, back.normal * -1};
            if (least.depth_px > deepest.depth_px) deepest = least;
        }
    }
    return deepest;
}

}  // namespace rubble
