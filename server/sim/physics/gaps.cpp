#include "server/sim/physics/gaps.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <span>

#include "server/sim/physics/physics.h"
#include "server/sim/physics/seams.h"

namespace rubble {
namespace {

/// A polygon, an edge or a circle as points with a radius around them.
class ConvexShape {
public:
    ConvexShape(const b2Shape& shape, int child) : radius(shape.m_radius) {
        if (shape.GetType() == b2Shape::e_polygon) {
            const auto& polygon = static_cast<const b2PolygonShape&>(shape);
            corners = std::span(polygon.m_vertices, polygon.m_count);
            normals = std::span(polygon.m_normals, polygon.m_count);
        } else if (shape.GetType() == b2Shape::e_circle) {
            corners = std::span(&static_cast<const b2CircleShape&>(shape).m_p, 1);
        } else if (shape.GetType() == b2Shape::e_chain) {
            const b2Vec2* points = static_cast<const b2ChainShape&>(shape).m_vertices;
            set_edge(points[child], points[child + 1]);
        } else {
            const auto& edge = static_cast<const b2EdgeShape&>(shape);
            set_edge(edge.m_vertex1, edge.m_vertex2);
        }
    }
    ConvexShape(const ConvexShape&) = delete;
    ConvexShape& operator=(const ConvexShape&) = delete;

    std::span<const b2Vec2> corners;
    /// Each belongs to the side that starts at the corner of its number.
    std::span<const b2Vec2> normals;
    float radius;

private:
    void set_edge(b2Vec2 from, b2Vec2 to) {
        b2Vec2 normal = b2Cross(to - from, 1.0F);
        normal.Normalize();
        edge_ = {from, to, normal, -normal};
        corners = std::span(edge_).first(2);
        normals = std::span(edge_).last(2);
    }

    std::array<b2Vec2, 4> edge_;
};

/// The widest gap along one of `shape`'s normals, or from its nearest corner to a lone point, in its own
/// frame.
Gap gap_from(const ConvexShape& shape, const ConvexShape& other, const b2Transform& other_to_shape) {
    std::array<b2Vec2, b2_maxPolygonVertices> moved;
    const std::span points(moved.data(), other.corners.size());
    for (std::size_t i = 0; i < points.size(); ++i) points[i] = b2Mul(other_to_shape, other.corners[i]);

    Gap widest{-b2_maxFloat, {0, -1}};
    const auto try_axis = [&](b2Vec2 axis, float own_extent) {
        float nearest = b2_maxFloat;
        for (const b2Vec2 point : points) nearest = std::min(nearest, b2Dot(axis, point));
        if (nearest - own_extent > widest.width) widest = {nearest - own_extent, axis};
    };
    for (std::size_t i = 0; i < shape.normals.size(); ++i)
        try_axis(shape.normals[i], b2Dot(shape.normals[i], shape.corners[i]));
    if (points.size() > 1) return widest;

    b2Vec2 axis = points[0] - std::ranges::min(shape.corners, {}, [&](b2Vec2 corner) {
                      return b2DistanceSquared(corner, points[0]);
                  });
    if (axis.Normalize() == 0) axis = {0, -1};
    float extent = -b2_maxFloat;
    for (const b2Vec2 corner : shape.corners) extent = std::max(extent, b2Dot(axis, corner));
    try_axis(axis, extent);
    return widest;
}

/// By the manifold that the contact would have at that share of the step.
std::optional<Impact> impact_at(b2Contact& contact, float share, const BodyPath& a, const BodyPath& b) {
    const b2Fixture& first = *contact.GetFixtureA();
    const b2Fixture& second = *contact.GetFixtureB();
    const auto transforms_at = [&](float moment) {
        return std::pair(transform_at(*first.GetBody(), a.at(moment)),
                         transform_at(*second.GetBody(), b.at(moment)));
    };
    const auto meeting = transforms_at(share);
    b2Manifold manifold;
    evaluate_contact(contact, manifold, meeting.first, meeting.second);
    const auto gap_at = [&](const std::pair<b2Transform, b2Transform>& transforms) {
        b2WorldManifold touch;
        touch.Initialize(&manifold, transforms.first, first.GetShape()->m_radius, transforms.second,
                         second.GetShape()->m_radius);
        return Gap{least_separation(touch, manifold), touch.normal};
    };
    if (manifold.pointCount == 0) return std::nullopt;
    const Gap gap = gap_at(meeting);
    // By the manifold alone, circles that pass each other's centres, and a face that turns away, would seem
    // to part.
    const float onset = (1 - share) * b2Dot(gap.axis, (a.to.c - a.from.c) - (b.to.c - b.from.c));
    const float arcs =
        (1 - share) * (std::abs(a.to.a - a.from.a) * a.reach + std::abs(b.to.a - b.from.a) * b.reach);
    const float sinking = manifold.type == b2Manifold::e_circles
                              ? onset
                              : std::max(onset - arcs, gap.width - gap_at(transforms_at(1)).width);
    return sinking > b2_linearSlop / 2 ? std::optional(Impact{share, gap, sinking}) : std::nullopt;
}

}  // namespace

Gap gap_between(const b2FixtureProxy& first, const b2Transform& a, const b2FixtureProxy& second,
                const b2Transform& b) {
    // A gap of two pixels is good enough, and saves looking for a wider one.
    constexpr float ample = 2.0F / 32;
    const ConvexShape shape_a(*first.fixture->GetShape(), first.childIndex);
    const ConvexShape shape_b(*second.fixture->GetShape(), second.childIndex);
    Gap gap = gap_from(shape_a, shape_b, b2MulT(a, b));
    gap.axis = b2Mul(a.q, gap.axis);
    if (gap.width < ample && !shape_b.normals.empty()) {
        const Gap back = gap_from(shape_b, shape_a, b2MulT(b, a));
        if (back.width > gap.width) gap = {back.width, -b2Mul(b.q, back.axis)};
    }
    gap.width -= shape_a.radius + shape_b.radius;
    return gap;
}

float reach_of(const b2Fixture& fixture) {
    const b2Body& body = *fixture.GetBody();
    if (body.GetType() == b2_staticBody) return 0;
    const ConvexShape shape(*fixture.GetShape(), 0);
    float squared = 0;
    for (const b2Vec2 corner : shape.corners)
        squared = std::max(squared, b2DistanceSquared(corner, body.GetLocalCenter()));
    return std::sqrt(squared);
}

b2Transform transform_at(const b2Body& body, const b2Position& place) {
    const b2Rot turn = place.a == body.GetAngle() ? body.GetTransform().q : b2Rot(place.a);
    return {place.c - b2Mul(turn, body.GetLocalCenter()), turn};
}

std::optional<Impact> first_impact(const b2FixtureProxy& first, const BodyPath& a,
                                   const b2FixtureProxy& second, const BodyPath& b,
                                   const std::function<b2Contact&()>& contact) {
    constexpr int most_steps = 64;
    const b2Vec2 shift = (b.to.c - b.from.c) - (a.to.c - a.from.c);
    const float arcs = std::abs(a.to.a - a.from.a) * a.reach + std::abs(b.to.a - b.from.a) * b.reach;
    float share = 0;
    float floor = 0;
    for (int step = 0; step < most_steps; ++step) {
        const Gap gap = gap_between(first, transform_at(*first.fixture->GetBody(), a.at(share)), second,
                                    transform_at(*second.fixture->GetBody(), b.at(share)));
        if (step == 0) floor = std::min(-deepest_sweep, gap.width - sweep_creep);
        const float closing = arcs - b2Dot(gap.axis, shift);
        if (closing * (1 - share) <= gap.width - floor) return std::nullopt;
        if (gap.width - floor < b2_linearSlop) {
            if (const std::optional<Impact> impact = impact_at(contact(), share, a, b)) return impact;
            // One corner only grazes, but the next may strike.
            floor = gap.width - 2 * sweep_creep;
        }
        share += (gap.width - floor) / closing;
        if (share >= 1) break;
    }
    return std::nullopt;
}

}  // namespace rubble
