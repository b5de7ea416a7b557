// Nothing can hold back a kinematic body, so Box2D would squash whatever is caught between one and the
// ground. Each move is therefore tried first. Whatever the pusher would overlap must give way by that much,
// and hands the push on to whatever it would then overlap, breadth first. The move jams if that chain reaches
// the ground, a platform, or something else that cannot yield. What is tied to the pusher is judged by
// Box2D's last step instead: the move jams if it would add to a strain that is already there.

#include "server/sim/entities/jam.h"

#include <cmath>
#include <deque>
#include <map>
#include <set>

#include "common/world/movement.h"
#include "server/sim/entities/convex.h"
#include "server/sim/physics/joint_access.h"
#include "server/sim/physics/platforms.h"

namespace rubble {
namespace {

/// Box2D's ground is only within a pixel of the mask.
constexpr float jam_tolerance_px = 1.25F;
/// Bodies that rest on each other waver by less than this.
constexpr float least_push_px = 0.2F;
/// Something that is met at a flatter angle slides aside.
constexpr float least_facing = 0.5F;
constexpr BodyKinds jamming_kinds{BodyKind::seesaw, BodyKind::prop, BodyKind::character, BodyKind::piece};

bool gives_way(const Body& body) {
    return body.kind == BodyKind::character ||
           (body.kind != BodyKind::seesaw && body.rigid->GetType() == b2_dynamicBody);
}

/// Whether a face that leads the way ends deep in the ground, or in a platform that it was above.
bool meets_ground(const Polygon& part, Vec2 shift, const World& world) {
    const int sunk_px = round_to_int(shift.y + deepest_on_platform_px - jam_tolerance_px);
    Vec2 from = part.back();
    for (const Vec2 to : part) {
        const float span = length(to - from);
        const Vec2 along = (to - from) * (1 / span);
        const Vec2 outward{along.y, -along.x};
        const Vec2 start =
            from + shift - outward * jam_tolerance_px + along * std::min(jam_tolerance_px, span / 2);
        const int steps =
            dot(outward, shift) > 0 ? std::max(0, floor_to_int(span - 2 * jam_tolerance_px)) : -1;
        for (int step = 0; step <= steps; ++step) {
            const Pixel at = pixel_at(start + along * static_cast<float>(step));
            if (world.blocked().at(at)) return true;
            if (shift.y > 0 && outward.y > 0 &&
                has_platform_top(world.level(), {at.x, at.y + 1 - sunk_px, 1, sunk_px}))
                return true;
        }
        from = to;
    }
    return false;
}

/// How far a point of a body goes, as that moves from one frame to another.
Vec2 travel_of(Vec2 point, const Frame& from, const Frame& to) {
    return to.to_world(from.to_local(point)) - point;
}

/// Whether a body that moves with the pusher would be driven further into something that has stopped giving
/// way.
bool presses_further(b2Body& body, const std::set<const b2Body*>& welded, const Frame& from,
                     const Frame& to) {
    constexpr float deepest_px = 1;
    for (b2ContactEdge* edge = body.GetContactList(); edge != nullptr; edge = edge->next) {
        if (!is_pressing(*edge->contact) || welded.contains(edge->other)) continue;
        const b2WorldManifold touch = manifold_from(body, *edge->contact);
        for (int i = 0; i < edge->contact->GetManifold()->pointCount; ++i) {
            const Vec2 travel = travel_of(to_px(touch.points[i]), from, to);
            const float inwards = dot(travel, {touch.normal.x, touch.normal.y});
            if (is_dynamic(*edge->other) ? inwards > 0 && touch.separations[i] * px_per_metre < -deepest_px
                                         : inwards > 0.1F * length(travel))
                return true;
        }
    }
    return false;
}

/// Whether a body, or one that is jointed to it, touches or is tied to something fixed other than the pusher.
bool is_snagged(b2Body& first, const b2Body& pusher) {
    const auto is_fixed = [&](const b2Body* other) { return other != &pusher && !is_dynamic(*other); };
    for (b2Body* body : jointed_bodies(first, is_taut)) {
        for (b2ContactEdge* edge = body->GetContactList(); edge != nullptr; edge = edge->next) {
            if (is_fixed(edge->other) && is_pressing(*edge->contact)) return true;
        }
        for (b2JointEdge* edge = body->GetJointList(); edge != nullptr; edge = edge->next) {
            if (is_fixed(edge->other) && is_taut(*edge->joint)) return true;
        }
    }
    return false;
}

/// Whether a body that a joint pulls is deep in something fixed, and would be pulled deeper. A joint has the
/// last word in the solver, so it shows no strain then.
bool is_dragged_in(b2Body& body, Vec2 travel, const b2Body& pusher) {
    constexpr float deepest_px = 1.5F;
    for (b2ContactEdge* edge = body.GetContactList(); edge != nullptr; edge = edge->next) {
        if (is_dynamic(*edge->other) || edge->other == &pusher || !is_pressing(*edge->contact)) continue;
        const b2Vec2 inwards = manifold_from(body, *edge->contact).normal;
        if (overlap_px(*edge->contact) > deepest_px && dot(travel, {inwards.x, inwards.y}) > 0) return true;
    }
    return false;
}

/// Whether the pusher, or what is welded to it, would press harder on something or tear a joint further
/// apart.
bool adds_strain(b2Body& pusher, const Frame& from, const Frame& to) {
    constexpr float most_stretch_px = 2;
    const std::vector<b2Body*> frame = jointed_bodies(pusher, is_weld);
    const std::set<const b2Body*> welded(frame.begin(), frame.end());
    for (b2Body* body : frame) {
        if (presses_further(*body, welded, from, to)) return true;
        for (b2JointEdge* edge = body->GetJointList(); edge != nullptr; edge = edge->next) {
            b2Joint& joint = *edge->joint;
            const bool is_b = joint.GetBodyB() == body;
            const Vec2 stretch = stretch_of(joint) * (is_b ? 1 : -1);
            const Vec2 travel = travel_of(to_px(is_b ? joint.GetAnchorB() : joint.GetAnchorA()), from, to);
            if (!is_dynamic(*edge->other)) continue;
            if (length(stretch) > most_stretch_px && dot(stretch, travel) > 0 &&
                is_snagged(*edge->other, pusher))
                return true;
            if (is_taut(joint) && is_dragged_in(*edge->other, travel, pusher)) return true;
        }
    }
    return false;
}

/// Tries moving a body one way, with all that is in front of it.
class Shove {
public:
    Shove(const Bodies& bodies, const World& world, const Body& pusher, Vec2 way)
        : bodies_(bodies), world_(world), pusher_(pusher), way_(way) {}

    bool has_room(const Body& first, float distance_px) {
        demand(first, distance_px);
        while (!waiting_.empty()) {
            const Body& body = *waiting_.front();
            waiting_.pop_front();
            if (!pass_on(body, distances_[body.id])) return false;
        }
        return true;
    }

private:
    void demand(const Body& body, float distance_px) {
        float& known = distances_[body.id];
        if (distance_px < known + least_push_px) return;
        known = distance_px;
        waiting_.push_back(&body);
    }

    bool hits_ground(const Body& body, std::span<const Polygon> parts, Vec2 shift, Rect reach) const {
        if (body.kind == BodyKind::character) {
            const auto whole = [](float px) { return static_cast<int>(px + (px > 0 ? 0.85F : -0.85F)); };
            return world_.blocked().any(body.bounds.moved({whole(shift.x), whole(shift.y)})) ||
                   has_platform_top(world_.level(), rows_under(body.bounds, whole(shift.y)));
        }
        return (world_.blocked().any(reach) || world_.level().platforms.any(reach)) &&
               std::ranges::any_of(parts,
                                   [&](const Polygon& part) { return meets_ground(part, shift, world_); });
    }

    bool pass_on(const Body& body, float distance_px) {
        const Vec2 shift = way_ * distance_px;
        const std::vector<Polygon> parts = bodies_.parts(body);
        const Rect reach = body.bounds.moved(rounded(shift)).grown(2);
        if (hits_ground(body, parts, shift, reach)) return false;
        const bool is_character = body.kind == BodyKind::character;
        bool has_room = true;
        bodies_.query(reach, jamming_kinds, [&](const Body& next) {
            if (next.is_mounted) return;
            if (&next == &body || &next == &pusher_ || (is_character && next.kind == BodyKind::character))
                return;
            const auto [depth_px, normal] = penetration_of(parts, bodies_.parts(next), shift);
            const float facing = dot(normal, way_);
            if (depth_px < least_push_px || facing < least_facing) return;
            // Box2D knows nothing of characters, so one cannot pass a push on.
            if (is_character ? !rides_pusher(next) : !gives_way(next)) {
                has_room = has_room && depth_px <= (is_character ? least_push_px : jam_tolerance_px);
            } else {
                // Capped, or two bodies that already overlap would push each other on without end.
                demand(next, std::min(depth_px / facing, longest_px(distance_px)));
            }
        });
        return has_room;
    }

    float longest_px(float distance_px) {
        if (longest_px_ == 0) longest_px_ = distance_px + 4;
        return longest_px_;
    }

    bool rides_pusher(const Body& body) const {
        if (!gives_way(body)) return false;
        const b2Vec2 carried = pusher_.rigid->GetLinearVelocityFromWorldPoint(body.rigid->GetWorldCenter());
        return carried.Length() > 0 &&
               (body.rigid->GetLinearVelocity() - carried).Length() < carried.Length() / 2;
    }

    const Bodies& bodies_;
    const World& world_;
    const Body& pusher_;
    Vec2 way_;
    float longest_px_ = 0;
    std::map<EntityId, float> distances_;
    std::deque<const Body*> waiting_;
};

}  // namespace

bool would_jam(const Bodies& bodies, const World& world, const Body& pusher, const Obstacle& moved) {
    const Frame& from = bodies.obstacle(pusher.id).frame;
    bool jams = adds_strain(*pusher.rigid, from, moved.frame);
    bodies.query(moved.bounds.grown(1), jamming_kinds, [&](const Body& body) {
        if (body.is_mounted) return;
        if (jams || &body == &pusher || !gives_way(body)) return;
        const Penetration overlap = penetration_of(moved.parts, bodies.parts(body));
        const Vec2 push = travel_of(body.centre, from, moved.frame);
        if (overlap.depth_px < least_push_px || dot(push, overlap.normal) <= 0) return;
        // It may also slide along a floor or a wall.
        const Vec2 normal = overlap.normal;
        const std::array<Vec2, 3> ways{normal, Vec2{0, normal.y > 0 ? 1.0F : -1.0F},
                                       Vec2{normal.x > 0 ? 1.0F : -1.0F, 0}};
        jams = std::none_of(ways.begin(), ways.end(), [&](Vec2 way) {
            const float facing = dot(way, normal);
            return facing >= least_facing &&
                   Shove(bodies, world, pusher, way).has_room(body, overlap.depth_px / facing);
        });
    });
    return jams;
}

}  // namespace rubble
