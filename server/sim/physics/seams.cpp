#include "server/sim/physics/seams.h"

#include <algorithm>
#include <span>

#include "server/sim/physics/physics.h"

namespace rubble {
namespace {

b2Vec2 direction_between(b2Vec2 from, b2Vec2 to) {
    b2Vec2 way = to - from;
    way.Normalize();
    return way;
}

/// The polygon's deepest corner against the edge's face, if that is just behind the edge, and the ground goes
/// on about straight at the nearer end.
b2Manifold corner_at_seam(const b2EdgeShape& edge, const b2PolygonShape& polygon,
                          const b2Transform& to_edge) {
    constexpr float deepest = 6 / px_per_metre;
    constexpr float least_straightness = 0.95F;
    const b2Vec2 along = direction_between(edge.m_vertex1, edge.m_vertex2);
    const b2Vec2 normal = b2Cross(along, 1.0F);
    const auto offset_of = [&](b2Vec2 point) { return b2Mul(to_edge, point) - edge.m_vertex1; };
    const auto height_of = [&](b2Vec2 point) { return b2Dot(normal, offset_of(point)); };
    const std::span corners(polygon.m_vertices, polygon.m_count);
    const auto corner = std::ranges::min_element(corners, {}, height_of);
    const float height = height_of(*corner);
    const float share = b2Dot(along, offset_of(*corner)) / b2Distance(edge.m_vertex1, edge.m_vertex2);
    const b2Vec2 onward = share < 0.5F ? direction_between(edge.m_vertex0, edge.m_vertex1)
                                       : direction_between(edge.m_vertex2, edge.m_vertex3);
    b2Manifold manifold{};
    if (height > edge.m_radius + polygon.m_radius || height < -deepest || share < 0 || share > 1 ||
        height_of(polygon.m_centroid) < 0 || b2Dot(along, onward) < least_straightness)
        return manifold;
    manifold.type = b2Manifold::e_faceA;
    manifold.localNormal = normal;
    manifold.localPoint = edge.m_vertex1;
    manifold.pointCount = 1;
    manifold.points[0].localPoint = *corner;
    manifold.points[0].id.cf = {0, static_cast<uint8>(corner - corners.begin()), b2ContactFeature::e_face,
                                b2ContactFeature::e_vertex};
    return manifold;
}

}  // namespace

void evaluate_contact(b2Contact& contact, b2Manifold& manifold, const b2Transform& a, const b2Transform& b) {
    contact.Evaluate(&manifold, a, b);
    const b2Shape& first = *contact.GetFixtureA()->GetShape();
    if (manifold.pointCount > 0 || first.GetType() == b2Shape::e_polygon || is_round(*contact.GetFixtureB()))
        return;
    b2EdgeShape edge;
    if (first.GetType() == b2Shape::e_chain) {
        static_cast<const b2ChainShape&>(first).GetChildEdge(&edge, contact.GetChildIndexA());
    } else {
        edge = static_cast<const b2EdgeShape&>(first);
    }
    manifold = corner_at_seam(edge, static_cast<const b2PolygonShape&>(*contact.GetFixtureB()->GetShape()),
                              b2MulT(a, b));
}

}  // namespace rubble
