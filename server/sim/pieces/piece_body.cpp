#include "server/sim/pieces/piece_body.h"

#include <algorithm>
#include <array>

#include "common/core/polygon.h"
#include "server/sim/pieces/convex_parts.h"

namespace rubble {
namespace {

/// Box2D loses a small polygon's area in rounding if it is far from the origin, so it is set there and then
/// moved.
b2PolygonShape shape_of_part(const Polygon& part) {
    std::array<b2Vec2, b2_maxPolygonVertices> corners{};
    std::ranges::transform(part, corners.begin(), [&](Vec2 corner) { return to_metres(corner - part[0]); });
    b2PolygonShape shape;
    shape.Set(corners.data(), static_cast<int32>(part.size()));
    for (int i = 0; i < shape.m_count; ++i) shape.m_vertices[i] += to_metres(part[0]);
    shape.m_centroid += to_metres(part[0]);
    return shape;
}

b2MassData mass_of_piece(const PieceBody& piece) {
    const b2Vec2 centre = to_metres(piece.shape->centre_of_mass);
    const float gyration = static_cast<float>(piece.shape->gyration_px2) / (px_per_metre * px_per_metre);
    // Box2D takes the second term off again, and aborts if rounding leaves nothing.
    return {piece.mass(), centre, piece.mass() * (gyration + 1.0001F * centre.LengthSquared())};
}

b2BodyDef body_taking_over(const PieceMotion& motion, Pixel origin) {
    const Vec2 position = motion.place_of(to_vec(origin));
    b2BodyDef definition;
    definition.type = b2_dynamicBody;
    definition.position = to_metres(position);
    definition.angle = motion.angle_rad;
    definition.linearVelocity = to_metres(motion.velocity_at(position));
    definition.angularVelocity = motion.spin_rad_per_s;

    return definition;
}

}  // namespace

void build_piece_body(PieceBody& piece, const Level& level, Bodies& bodies) {
    const Piece& shape = *piece.shape;
    Body row{.id = piece.id, .kind = BodyKind::piece, .weight = piece.mass(), .rigid = piece.body};
    if (piece.body == nullptr) {
        piece.body = bodies.add_rigid(row, body_taking_over(piece.earlier, shape.origin));
    } else {
        bodies.put(row);
    }
    b2Body& body = *piece.body;
    const bool was_passing = is_passing(body);
    while (body.GetFixtureList() != nullptr) body.DestroyFixture(body.GetFixtureList());
    float largest_area = 0;
    for (const Polygon& part : convex_parts(shape.shape, shape.origin)) {
        const b2PolygonShape polygon = shape_of_part(part);
        const Vec2 middle = to_px(polygon.m_centroid);
        const MaterialId material =
            level.materials.empty() ? 0 : shape.material_at(level, pixel_at(middle) + shape.origin);
        b2FixtureDef fixture = fixture_made_of(level.material(material));
        fixture.shape = &polygon;
        fixture.filter.categoryBits = category::prop;
        body.CreateFixture(&fixture);
        if (const float area = signed_area(part); area > largest_area) {
            largest_area = area;
            piece.core = middle;
        }
    }
    set_passing(body, was_passing);
    const b2MassData mass = mass_of_piece(piece);
    body.SetMassData(&mass);
    body.SetAwake(true);
    piece.pose = pose_of(body);
    bodies.place(piece.id, place_obstacle(piece.pose, piece.shape));
}

}  // namespace rubble
