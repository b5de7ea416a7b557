#include "server/sim/weapons/ray.h"

#include "common/core/polygon.h"
#include "server/sim/terrain/ground_ray.h"

namespace rubble {
namespace {

/// Away from the solid pixels around one, or `otherwise` where they cancel out or face away from it.
Vec2 ground_normal(const Mask& blocked, Pixel pixel, Vec2 heading, Vec2 otherwise) {
    Pixel sum;
    for (int dy = -2; dy <= 2; ++dy) {
        for (int dx = -2; dx <= 2; ++dx) {
            if (blocked.at(pixel + Pixel{dx, dy})) sum = sum - Pixel{dx, dy};
        }
    }
    const Vec2 away = to_vec(sum);
    return dot(away, heading) < 0 ? away * (1 / length(away)) : otherwise;
}

std::optional<RayHit> hit_ground(const Mask& blocked, Vec2 from, Vec2 to) {
    const std::optional<GroundHit> hit = first_solid_between(blocked, from, to);
    if (!hit) return std::nullopt;
    return RayHit{hit->share, ground_normal(blocked, hit->pixel, to - from, hit->side), hit->pixel};
}

std::optional<RayHit> hit_convex(std::span<const Vec2> corners, Vec2 from, Vec2 way) {
    RayHit entry{0, {0, -1}};
    float exit = 1;
    Vec2 previous = corners.back();
    for (const Vec2 corner : corners) {
        const Vec2 outward{corner.y - previous.y, previous.x - corner.x};
        const float outside = dot(outward, from - corner);
        const float closing = -dot(outward, way);
        previous = corner;
        if (outside > 0 && closing <= 0) return std::nullopt;
        if (closing < 0) exit = std::min(exit, outside / closing);
        if (outside > 0 && outside / closing > entry.share)
            entry = {outside / closing, outward * (1 / length(outward))};
    }
    return entry.share <= exit ? std::optional(entry) : std::nullopt;
}

}  // namespace

std::optional<RayHit> cast_ray(const RayContext& context, Vec2 from, Vec2 to, std::string_view ignored) {
    const Vec2 way = to - from;
    const Pixel first = pixel_at(from);
    const Pixel last = pixel_at(to);
    const Rect swept = enclosing({first.x, first.y, 1, 1}, {last.x, last.y, 1, 1}).grown(1);
    std::optional<RayHit> nearest = hit_ground(context.blocked, from, to);
    const auto consider = [&](std::span<const Vec2> corners, const Body& body) {
        const std::optional<RayHit> hit = hit_convex(corners, from, way);
        if (hit && (!nearest || hit->share < nearest->share))
            nearest = RayHit{hit->share, hit->normal, {}, &body};
    };
    context.bodies.query(swept, shootable_kinds, [&](const Body& body) {
        const Rect box = body.bounds;
        if (body.kind != BodyKind::character) {
            for (const Polygon& part : context.bodies.obstacle(body.number).parts) consider(part, body);
        } else if (find_component(context.characters, body.entity)->name != ignored) {
            consider(box_polygon(to_vec({box.x, box.y}), to_vec({box.width, box.height})), body);
        }
    });
    return nearest;
}

std::optional<TileAddress> breakable_tile_at(const World& world, Pixel pixel) {
    std::optional<TileAddress> frontmost;
    for (const TileAddress address : world.breakable_tiles_near({pixel.x, pixel.y, 1, 1})) {
        const Pixel corner = world.level().cell_corner(world.level().layers[address.layer], address.cell);
        if (world.tile_at(address)->shape.at(pixel - corner)) frontmost = address;
    }
    return frontmost;
}

}  // namespace rubble
