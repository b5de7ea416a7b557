#include "server/sim/terrain/rescue.h"

#include <algorithm>
#include <numeric>
#include <span>

#include "common/world/ground_ray.h"
#include "common/world/movement.h"
#include "server/sim/physics/platforms.h"
#include "server/sim/physics/stepper.h"

namespace rubble {
namespace {

b2Vec2 middle_of_part(const b2Fixture& fixture) {
    if (is_round(fixture)) return static_cast<const b2CircleShape*>(fixture.GetShape())->m_p;
    return static_cast<const b2PolygonShape*>(fixture.GetShape())->m_centroid;
}

/// One direction in which a shape is moved further and further.
struct EscapeRoute {
    Pixel way;
    bool is_closed = false;
    /// The shape's middle has been in the open, so any wall from here on is another.
    bool has_left_wall = false;
    /// The rectangle that was blocked a pixel back. It is tried first, so most steps cost one test.
    std::size_t blocker = 0;

    Pixel move(int distance) const { return {way.x * distance, way.y * distance}; }

    bool is_clear(const Mask& blocked, const Mask& obstacles, const Silhouette& shape, int distance) {
        for (std::size_t tried = 0; tried < shape.rects.size(); ++tried) {
            const Rect rect = shape.rects[blocker].moved(move(distance));
            if (blocked.any(rect) || obstacles.any(rect)) return false;
            blocker = (blocker + 1) % shape.rects.size();
        }
        return true;
    }
};

/// Whether a move takes a shape into or through something that it is not yet in. is_met(rect) finds that.
template <typename IsMet>
bool sweeps_through(const Silhouette& shape, const EscapeRoute& route, int distance, IsMet is_met) {
    const auto touches = [&](int step) {
        return std::ranges::any_of(shape.rects,
                                   [&](Rect rect) { return is_met(rect.moved(route.move(step))); });
    };
    const Rect bounds = std::accumulate(shape.rects.begin(), shape.rects.end(), Rect{}, enclosing);
    if (!is_met(enclosing(bounds, bounds.moved(route.move(distance)))) || touches(0)) return false;
    for (int step = 1; step <= distance; ++step) {
        if (touches(step)) return true;
    }
    return false;
}

bool is_barred(const World& world, const Silhouette& shape, const EscapeRoute& route, int distance,
               Escape escape) {
    const auto has_solid = [&](Rect rect) { return world.solid().any(rect); };
    const auto has_platform = [&](Rect rect) { return has_platform_top(world.level(), rect); };
    return sweeps_through(shape, route, distance, has_solid) ||
           (route.way.y > 0 && !escape.crosses_platforms &&
            sweeps_through(shape, route, distance, has_platform));
}

}  // namespace

std::optional<Pixel> way_out(const World& world, const Mask& obstacles, const Silhouette& shape,
                             Escape escape) {
    std::array<EscapeRoute, 8> routes{
        {{{0, -1}}, {{-1, 0}}, {{1, 0}}, {{-1, -1}}, {{1, -1}}, {{0, 1}}, {{-1, 1}}, {{1, 1}}}};
    const Mask& walls = escape.crosses_terrain ? world.solid() : world.blocked();
    const bool starts_in_wall = walls.at(shape.middle);
    for (int distance = 1; distance <= std::max(escape.reach_px, escape.rise_px); ++distance) {
        for (EscapeRoute& route : std::span(routes).first(distance <= escape.reach_px ? routes.size() : 1)) {
            const bool is_in_wall = walls.at(shape.middle + route.move(distance));
            route.is_closed = route.is_closed || (is_in_wall && (!starts_in_wall || route.has_left_wall));
            route.has_left_wall = route.has_left_wall || !is_in_wall;
            if (route.is_closed || !route.is_clear(world.blocked(), obstacles, shape, distance)) continue;
            if (!is_barred(world, shape, route, distance, escape)) return route.move(distance);
            route.is_closed = true;
        }
    }
    return std::nullopt;
}

std::optional<Pixel> way_out(const World& world, Rect box, int reach_px) {
    return way_out(world, {}, {{box}, {box.x + box.width / 2, box.y + box.height / 2}},
                   {.reach_px = reach_px, .crosses_terrain = true, .crosses_platforms = true});
}

bool is_deep_in(const Mask& blocked, Vec2 point) {
    const Pixel at = pixel_at(point);
    return blocked.at(at) && blocked.at(at + Pixel{2, 0}) && blocked.at(at - Pixel{2, 0}) &&
           blocked.at(at + Pixel{0, 2}) && blocked.at(at - Pixel{0, 2});
}

Vec2 centre_of_part(const b2Fixture& part) {
    return to_px(part.GetBody()->GetWorldPoint(middle_of_part(part)));
}

void put_back(b2Body& body, const BodySnapshot& before) {
    body.SetTransform(before.position, before.angle);
    body.SetLinearVelocity({0, 0});
    body.SetAngularVelocity(0);
    wake_quietly(body);
}

void set_down(b2Body& body, Pixel move) {
    put_back(body, {body.GetPosition() + to_metres(to_vec(move)), body.GetAngle()});
    leave_platforms(body);
}

bool undo_tunnelling(b2Body& body, const BodySnapshot& before, const Mask& blocked) {
    if (!before.differs_from(body)) return false;
    const b2Vec2 middle = middle_of_part(*body.GetFixtureList());
    const Vec2 from = to_px(before.position + b2Mul(before.turn, middle));
    const std::optional<GroundHit> hit =
        first_solid_between(blocked, from, to_px(body.GetWorldPoint(middle)));
    if (!hit || hit->pixel == pixel_at(from)) return false;
    put_back(body, before);
    return true;
}

}  // namespace rubble
