#include "server/sim/weapons/ray.h"

#include "common/core/polygon.h"
#include "common/world/ground_ray.h"

namespace rubble {
namespace {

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

Rect swept_by(Vec2 from, Vec2 to) {
    const Pixel first = pixel_at(from);
    const Pixel last = pixel_at(to);
    return enclosing({first.x, first.y, 1, 1}, {last.x, last.y, 1, 1}).grown(1);
}

void keep_nearer(std::optional<RayHit>& nearest, const std::optional<RayHit>& hit) {
    if (hit && (!nearest || hit->share < nearest->share)) nearest = hit;
}

std::optional<RayHit> hit_piece(const Obstacle& placed, Vec2 from, Vec2 to) {
    const Piece& piece = *placed.piece;
    const std::optional<RayHit> hit =
        hit_ground(piece.shape, piece.to_home(placed.frame, from), piece.to_home(placed.frame, to));
    if (!hit) return std::nullopt;
    return RayHit{
        .share = hit->share, .normal = placed.frame.rotation.apply(hit->normal), .piece_pixel = hit->pixel};
}

std::optional<RayHit> hit_body(const Bodies& bodies, const Body& body, Vec2 from, Vec2 to) {
    std::optional<RayHit> nearest;
    if (body.kind == BodyKind::character) {
        nearest = hit_convex(bodies.parts(body)[0], from, to - from);
    } else if (body.kind == BodyKind::piece) {
        nearest = hit_piece(bodies.obstacle(body.id), from, to);
    } else {
        for (const Polygon& part : bodies.obstacle(body.id).parts)
            keep_nearer(nearest, hit_convex(part, from, to - from));
    }
    if (nearest) nearest->body = &body;
    return nearest;
}

// Lag compensation. A client draws every body and every other character in the past, so its ray meets them as
// they were then. It draws its own character in the present, but seated on the past pose of the seesaw that
// it rides, so a rider's ray starts from there. Moving the ray into a body's present frame does the same as
// moving the body back, and copies no shape.
std::optional<RayHit> hit_past_bodies(const RayContext& context, Vec2 from, Vec2 to, EntityId shooter) {
    const Bodies& bodies = context.bodies;
    const auto present_frame = [&](const Body& body) -> const Frame& {
        return bodies.obstacle(body.id).frame;
    };
    const Character* viewer = find_component(context.characters, shooter);
    const Body* seat = viewer != nullptr ? bodies.find_rigid(viewer->state.support) : nullptr;
    if (seat != nullptr && seat->kind == BodyKind::seesaw) {
        // A shot flies after the bodies have moved, and before their riders have followed.
        const Vec2 seated = bodies.frame_before(*seat, context.lag)
                                .to_world(to_vec(viewer->state.anchor) * (1.0F / subpixels_per_px));
        const Vec2 back = seated - to_vec(viewer->state.centre);
        from = from + back;
        to = to + back;
    }
    std::optional<RayHit> nearest;
    bodies.query(everywhere, shootable_kinds, [&](const Body& body) {
        if (&body == seat && viewer->state.mounted) return;
        if (body.kind != BodyKind::character) {
            const Frame& past = bodies.frame_before(body, context.lag);
            const Vec2 start = present_frame(body).to_world(past.to_local(from));
            const Vec2 end = present_frame(body).to_world(past.to_local(to));
            if (!overlap(swept_by(start, end), body.bounds)) return;
            // Whoever pushes a crate stands where it was, and is not inside it for that.
            const std::optional<RayHit> hit = hit_body(bodies, body, start, end);
            keep_nearer(nearest, hit && hit->share == 0 ? hit_body(bodies, body, from, to) : hit);
        } else if (const Character& target = *find_component(context.characters, body.id);
                   &target != viewer) {
            const std::size_t ticks = std::min<std::size_t>(context.lag, target.trail.size());
            const Rect box = ticks == 0 ? body.bounds : target.trail[ticks - 1];
            std::optional<RayHit> hit = hit_convex(
                box_polygon(to_vec({box.x, box.y}), to_vec({box.width, box.height})), from, to - from);
            if (hit) hit->body = &body;
            keep_nearer(nearest, hit);
        }
    });
    return nearest;
}

}  // namespace

EntityId mount_of(std::span<const Character> characters, EntityId id) {
    const Character* rider = id != 0 ? find_component(characters, id) : nullptr;
    return rider != nullptr && rider->state.mounted ? rider->state.support : 0;
}

std::optional<RayHit> cast_ray(const RayContext& context, Vec2 from, Vec2 to, EntityId ignored) {
    const EntityId mount = mount_of(context.characters, ignored);
    std::optional<RayHit> nearest = hit_ground(context.blocked, from, to);
    if (context.lag != 0) {
        keep_nearer(nearest, hit_past_bodies(context, from, to, ignored));
        return nearest;
    }
    context.bodies.query(swept_by(from, to), shootable_kinds, [&](const Body& body) {
        const bool is_passed =
            body.id == ignored || body.id == mount ||
            (context.skips_moving && body.rigid != nullptr && context.bodies.is_moving(body));
        if (!is_passed) keep_nearer(nearest, hit_body(context.bodies, body, from, to));
    });
    return nearest;
}

std::optional<RayHit> meet_moving_bodies(const Bodies& bodies, Vec2 from, Vec2 to, const Body* ignored) {
    // Anything further was put there, and did not travel.
    constexpr int longest_carry_px = 80;
    std::optional<RayHit> nearest;
    bodies.query(swept_by(from, to).grown(longest_carry_px), shootable_kinds, [&](const Body& body) {
        if (&body == ignored || !bodies.is_moving(body)) return;
        Vec2 start = bodies.obstacle(body.id).frame.to_world(body.last_frame.to_local(from));
        if (!(length(start - from) <= longest_carry_px)) start = from;
        if (!overlap(swept_by(start, to), body.bounds)) return;
        std::optional<RayHit> hit = hit_body(bodies, body, start, to);
        if (hit) hit->carried = start - from;
        keep_nearer(nearest, hit);
    });
    return nearest;
}

bool has_ground_between(const Mask& blocked, const Bodies& bodies, Vec2 from, Vec2 to, EntityId spared) {
    bool found = first_solid_between(blocked, from, to).has_value();
    bodies.query(swept_by(from, to), {BodyKind::piece}, [&](const Body& body) {
        found = found || (body.id != spared && hit_body(bodies, body, from, to));
    });
    return found;
}

bool is_in_a_body(const Bodies& bodies, Vec2 point) {
    bool found = false;
    bodies.query(swept_by(point, point), shootable_kinds, [&](const Body& body) {
        found = found || (body.kind != BodyKind::character && hit_body(bodies, body, point, point));
    });
    return found;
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
