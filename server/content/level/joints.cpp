#include <algorithm>

#include "common/core/polygon.h"
#include "server/content/level/bodies.h"
#include "server/content/level/ground_masks.h"
#include "server/content/level/object_steps.h"

namespace rubble {
namespace {

/// An end is often drawn on an edge, or in the gap between two planks.
constexpr int grip_reach_px = 4;

JointKind read_joint_kind(const Attributes& properties, bool is_point) {
    constexpr std::array<std::string_view, 6> names{"hinge", "rope", "weld", "spring", "slider", "auto"};
    constexpr std::size_t by_shape = names.size() - 1;
    const std::size_t kind = properties.choice("kind", names, by_shape);
    if (kind != by_shape) return static_cast<JointKind>(kind);
    return is_point ? JointKind::hinge : JointKind::rope;
}

float distance_to(const Polygon& part, Vec2 point) {
    if (contains(part, point)) return 0;
    float nearest = length(point - part[0]);
    for (std::size_t i = 0; i < part.size(); ++i) {
        const Vec2 edge = part[(i + 1) % part.size()] - part[i];
        const float along = std::clamp(dot(point - part[i], edge) / dot(edge, edge), 0.0F, 1.0F);
        nearest = std::min(nearest, length(point - (part[i] + edge * along)));
    }
    return nearest;
}

/// Something that an end could hold.
struct Grip {
    JointEnd end;
    float distance_px = 0;
};

class GripFinder {
public:
    explicit GripFinder(LevelDraft& draft)
        : draft_(draft), bodies_(placed_bodies(draft.level)), ground_(all_ground(draft.level)) {
        std::ranges::reverse(bodies_);
    }

    /// The nearest first. Among equals, props come before seesaws and ground, and the later drawn first.
    std::vector<JointEnd> at(Vec2 point, const Origin& place) const {
        std::vector<Grip> grips;
        for (const PlacedBody& body : bodies_) {
            if (!body.bounds.grown(grip_reach_px + 1).contains(pixel_at(point)) || !is_tangible(body))
                continue;
            draft_.spend_raster_steps(16 * std::ssize(body.parts), place);
            Grip grip{{body.holder, body.index, point}, max_coordinate_px};
            for (const Polygon& part : body.parts)
                grip.distance_px = std::min(grip.distance_px, distance_to(part, point));
            grips.push_back(grip);
        }
        grips.push_back(on_ground(point));
        std::ranges::stable_sort(grips, {}, &Grip::distance_px);
        std::vector<JointEnd> ends;
        for (const Grip& grip : grips) {
            if (grip.distance_px <= grip_reach_px) ends.push_back(grip.end);
        }
        return ends;
    }

private:
    bool is_tangible(const PlacedBody& body) const {
        if (body.holder != JointHolder::prop) return true;
        const EntityKind* kind = draft_.level.kind_of(draft_.level.props[body.index]);
        return kind == nullptr || kind->body != KindBody::none;
    }

    Grip on_ground(Vec2 point) const {
        Grip nearest{{JointHolder::ground, 0, point}, max_coordinate_px};
        const Pixel under = pixel_at(point);
        if (ground_.at(under)) return {{JointHolder::ground, 0, point, under}, 0};
        const Rect near = Rect{under.x, under.y, 1, 1}.grown(grip_reach_px + 1);
        for (int y = near.y; y < near.bottom(); ++y) {
            for (int x = near.x; x < near.right(); ++x) {
                if (!ground_.at({x, y})) continue;
                const float distance = distance_to(box_polygon(to_vec({x, y}), {1, 1}), point);
                if (distance < nearest.distance_px)
                    nearest = {{JointHolder::ground, 0, point, {x, y}}, distance};
            }
        }
        return nearest;
    }

    LevelDraft& draft_;
    std::vector<PlacedBody> bodies_;
    Mask ground_;
};

bool holds_a_body(const JointEnd& end) {
    return end.holder == JointHolder::prop || end.holder == JointHolder::seesaw;
}

/// A point on a lone body pins it to the world.
void attach_point(JointDefinition& joint, std::vector<JointEnd> grips, const Origin& place) {
    const auto body = std::ranges::find_if(grips, holds_a_body);
    if (body == grips.end())
        place.fail("this joint is on ground alone; put it on a crate, a seesaw or another body");
    joint.a = *body;
    grips.erase(body);
    if (!grips.empty()) joint.b = grips.front();
}

void attach_line(JointDefinition& joint, const std::vector<JointEnd>& first,
                 const std::vector<JointEnd>& second, const Origin& place) {
    for (const JointEnd& a : first) {
        for (const JointEnd& b : second) {
            if (a.holder == b.holder && a.index == b.index) continue;
            joint.a = holds_a_body(a) ? a : b;
            joint.b = holds_a_body(a) ? b : a;
            return;
        }
    }
    place.fail("both ends of this joint are on {}; move one to {}",
               holds_a_body(first[0]) ? "the same body" : "ground",
               holds_a_body(first[0]) ? "another body or the ground" : "a crate, a seesaw or another body");
}

}  // namespace

void request_joint(LevelDraft& draft, const MapObject& object) {
    const Attributes& properties = object.properties;
    const Origin& place = object.origin();
    require_room(draft.level.joints.size() + draft.joint_requests.size(), max_level_joints, "joints", place);
    if (!object.points.empty() && object.points.size() != 2)
        place.fail("a joint is a point or a polyline of two points, and this has {}", object.points.size());
    const Vec2 centre = extent_of(std::array{object.outline()}).centre();
    const Polygon ends =
        to_world(object.frame(), object.points.empty() ? Polygon{centre, centre} : object.points);
    LevelDraft::checked_bounds(ends, place);
    const Vec2 span = ends[1] - ends[0];
    const bool is_point = length(span) < 0.01F;

    JointDefinition joint{.name = object.name, .kind = read_joint_kind(properties, is_point)};
    joint.a.point = ends[0];
    joint.b.point = ends[is_point ? 0 : 1];
    joint.axis = is_point ? object.frame().rotation.apply({1, 0}) : span * (1 / length(span));
    joint.length_px = properties.real("length", distance_range, 0);
    if (joint.length_px == 0) joint.length_px = length(span);
    if (joint.kind == JointKind::rope && joint.length_px < 1)
        place.fail("this rope has no length; draw it as a polyline of two points, or give it a `length`");
    joint.break_force = properties.real("break_force", force_range, joint.break_force);
    joint.motor_speed = properties.real("motor_speed", motor_speed_range, joint.motor_speed);
    joint.motor_force = properties.real("motor_force", force_range, joint.motor_force);
    joint.stiffness_hz = properties.real("stiffness", stiffness_range, joint.stiffness_hz);
    joint.damping = properties.real("damping", damping_range, joint.damping);
    joint.lower_limit = properties.real("lower_limit", lower_limit_range, joint.lower_limit);
    joint.upper_limit = properties.real("upper_limit", upper_limit_range, joint.upper_limit);
    if (joint.motor_speed != 0 && joint.kind != JointKind::hinge && joint.kind != JointKind::slider)
        properties.origin_of("motor_speed").fail("only a hinge or a slider can have a motor_speed");
    draft.joint_requests.push_back({std::move(joint), place});
}

void attach_joints(LevelDraft& draft) {
    if (draft.joint_requests.empty()) return;
    const GripFinder finder(draft);
    for (LevelDraft::JointRequest& request : draft.joint_requests) {
        JointDefinition& joint = request.joint;
        const auto grips_at = [&](Vec2 point) {
            std::vector<JointEnd> grips = finder.at(point, request.origin);
            if (grips.empty()) {
                request.origin.fail(
                    "there is nothing under this joint's end at ({}, {}); move it onto a body or the ground",
                    point.x, point.y);
            }
            return grips;
        };
        std::vector<JointEnd> first = grips_at(joint.a.point);
        if (joint.a.point == joint.b.point) {
            attach_point(joint, std::move(first), request.origin);
        } else {
            attach_line(joint, first, grips_at(joint.b.point), request.origin);
        }
        draft.level.joints.push_back(std::move(joint));
    }
}

}  // namespace rubble
