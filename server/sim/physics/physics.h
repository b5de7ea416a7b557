#pragma once

#include <algorithm>
#include <memory>
#include <optional>
#include <vector>

#include <box2d/box2d.h>

#include "common/core/hash.h"
#include "common/core/time.h"
#include "common/world/level_materials.h"
#include "common/world/pose.h"

// Box2D works in metres and radians. Both sides have y downwards, so no sign changes.
namespace rubble {

inline constexpr float px_per_metre = 32;
inline constexpr float step_seconds = static_cast<float>(tick_seconds);

/// A crate of this area and weight 1 has a mass of 1, and so has a character.
inline constexpr float unit_area_px = px_per_metre * px_per_metre;

/// Box2D rests shapes this far apart, so shapes are drawn in by as much to rest where their pictures touch.
inline constexpr float skin_px = (2 * b2_polygonRadius - b2_linearSlop) * px_per_metre;

/// No loose body moves faster.
inline constexpr float top_speed_px_per_s = b2_maxTranslation * px_per_metre * ticks_per_second;

/// A fixture's category bits.
namespace category {
inline constexpr std::uint16_t ground = 1;
inline constexpr std::uint16_t seesaw = 2;
inline constexpr std::uint16_t prop = 4;
/// No fixture is a block, but one that collides with this stops the pile's.
inline constexpr std::uint16_t block = 8;
/// With `ground`: solid from above only.
inline constexpr std::uint16_t platform = 0x8000;
inline constexpr std::uint16_t all = 0xFFFF;
}  // namespace category

inline b2Vec2 to_metres(Vec2 px) {
    return {px.x / px_per_metre, px.y / px_per_metre};
}

inline Vec2 to_px(b2Vec2 metres) {
    return {metres.x * px_per_metre, metres.y * px_per_metre};
}

inline float to_radians(double degrees) {
    return static_cast<float>(degrees * radians_per_degree);
}

inline double to_degrees(float radians) {
    return radians / radians_per_degree;
}

/// In m/s: what meets a surface more slowly does not rebound, and so can come to rest.
inline float rebound_threshold(float bounce) {
    return bounce > 0 ? 2 : b2_maxFloat;
}

/// With a material's friction and bounce. It still needs a shape and a category.
b2FixtureDef fixture_made_of(const Material& material);

std::unique_ptr<b2World> make_physics(double gravity_px_per_s2);

struct BodyPlan {
    b2BodyType type = b2_dynamicBody;
    Vec2 position;
    double angle_deg = 0;
    std::uint16_t category = 0;
    std::uint16_t collides_with = category::all;
    float friction = 0.6F;
    float restitution = 0;
    /// A factor on its mass.
    float density = 1;
    /// Nothing turns it.
    bool is_upright = false;
};

/// The parts must pass is_usable_part().
b2Body* make_body(b2World& physics, const BodyPlan& plan, const std::vector<Polygon>& parts);

inline bool is_dynamic(const b2Body& body) {
    return body.GetType() == b2_dynamicBody;
}
/// Whether Box2D's forces move it now.
inline bool is_simulated(const b2Body& body) {
    return is_dynamic(body) && body.IsEnabled() && body.IsAwake();
}
/// About its centre of mass. It is 0 for an upright body.
inline float central_inertia(const b2Body& body) {
    if (body.IsFixedRotation()) return 0;
    // Far from the body's origin, the difference may be lost in rounding.
    return std::max(body.GetInertia() - body.GetMass() * body.GetLocalCenter().LengthSquared(),
                    body.GetInertia() * 1e-6F);
}
/// Then it is its body's only fixture. Any other fixture of a body that can move is a polygon.
inline bool is_round(const b2Fixture& fixture) {
    return fixture.GetType() == b2Shape::e_circle;
}
bool is_a(const b2Body& body, std::uint16_t categories);
/// A seesaw, or a prop that only the rules move. It may overlap the ground.
bool ignores_ground(const b2Body& body);
/// Ground that came loose around such a body passes through all of them, until it is clear.
bool is_passing(const b2Body& body);
void set_passing(b2Body& body, bool passes);
Pose pose_of(const b2Body& body);
inline b2AABB box_of(Rect rect) {
    return {to_metres(to_vec({rect.x, rect.y})), to_metres(to_vec({rect.right(), rect.bottom()}))};
}
Rect pixels_under(const b2AABB& box);
Rect bounds_of(const b2Body& body);
/// Its fixtures' corners in the world, once it has kept its velocities for some time.
std::vector<Polygon> parts_of(const b2Body& body, float seconds_ahead = 0);
/// Lets it rebound from whatever it meets at more than a crawl.
void set_bounce(b2Body& body, float bounce);
/// Does nothing to a body that is not dynamic.
void add_velocity(b2Body& body, Vec2 px_per_s);
void hash_body(Hasher& hasher, const b2Body& body);

/// Whether the shapes touch, and Box2D keeps them apart.
inline bool is_pressing(const b2Contact& contact) {
    return contact.IsTouching() && contact.IsEnabled();
}
/// With the normal pointing out of `body`, which is one of the two.
b2WorldManifold manifold_from(const b2Body& body, const b2Contact& contact);
/// In metres, and negative for an overlap. The manifold must have a point.
inline float least_separation(const b2WorldManifold& touch, const b2Manifold& manifold) {
    return std::min(touch.separations[0], touch.separations[manifold.pointCount - 1]);
}
/// At the deepest point of shapes that touch.
float overlap_px(const b2Contact& contact);

/// Wakes the loose bodies whose parts' boxes touch a rectangle.
void wake_bodies_in(const b2World& physics, Rect rect);

}  // namespace rubble
