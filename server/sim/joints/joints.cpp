#include "server/sim/joints/joints.h"

#include <cmath>
#include <utility>

#include "common/world/entity_lookup.h"
#include "common/world/limits.h"
#include "server/sim/physics/joint_access.h"

namespace rubble {
namespace {

/// The pin is midway between the ends, so that ends which were drawn apart do not jerk the bodies together.
b2Joint* make_hinge(const JointDefinition& definition, b2Body& a, b2Body& b, float unit_force) {
    b2RevoluteJointDef hinge;
    hinge.Initialize(&b, &a, to_metres((definition.a.point + definition.b.point) * 0.5F));
    hinge.enableLimit = definition.lower_limit < definition.upper_limit;
    hinge.lowerAngle = hinge.enableLimit ? to_radians(definition.lower_limit) : 0;
    hinge.upperAngle = hinge.enableLimit ? to_radians(definition.upper_limit) : 0;
    hinge.enableMotor = definition.motor_speed != 0;
    hinge.motorSpeed = to_radians(definition.motor_speed);
    hinge.maxMotorTorque = definition.motor_force * unit_force;
    return create_joint(*a.GetWorld(), hinge);
}

b2Joint* make_slider(const JointDefinition& definition, b2Body& a, b2Body& b, float unit_force) {
    const Vec2 axis =
        length(definition.axis) > 0.001F ? definition.axis * (1 / length(definition.axis)) : Vec2{1, 0};
    b2PrismaticJointDef slider;
    slider.Initialize(&b, &a, to_metres(definition.a.point), {axis.x, axis.y});
    slider.enableLimit = definition.lower_limit < definition.upper_limit;
    slider.lowerTranslation = slider.enableLimit ? definition.lower_limit / px_per_metre : 0;
    slider.upperTranslation = slider.enableLimit ? definition.upper_limit / px_per_metre : 0;
    slider.enableMotor = definition.motor_speed != 0;
    slider.motorSpeed = definition.motor_speed / px_per_metre;
    slider.maxMotorForce = definition.motor_force * unit_force;
    return create_joint(*a.GetWorld(), slider);
}

b2Joint* make_weld(const JointDefinition& definition, b2Body& a, b2Body& b) {
    b2WeldJointDef weld;
    weld.Initialize(&b, &a, to_metres((definition.a.point + definition.b.point) * 0.5F));
    return create_joint(*a.GetWorld(), weld);
}

b2Joint* make_rope_or_spring(const JointDefinition& definition, b2Body& a, b2Body& b) {
    b2DistanceJointDef line;
    line.Initialize(&b, &a, to_metres(definition.b.point), to_metres(definition.a.point));
    line.collideConnected = true;
    line.length = std::max(definition.length_px, 1.0F) / px_per_metre;
    line.minLength = 0;
    // Box2D's own "no limit" overflows, which between two bodies without mass gives speeds that are not
    // numbers.
    constexpr float out_of_reach_m = 1e6F;
    line.maxLength = definition.kind == JointKind::rope ? line.length : out_of_reach_m;
    if (definition.kind == JointKind::spring)
        b2LinearStiffness(line.stiffness, line.damping, definition.stiffness_hz, definition.damping, &b, &a);
    return create_joint(*a.GetWorld(), line);
}

/// Box2D's body A is `b`, so that angles and motors are those of `a` against `b`.
b2Joint* make_rigid_joint(const JointDefinition& definition, b2Body& a, b2Body& b, float unit_force) {
    switch (definition.kind) {
        case JointKind::hinge: return make_hinge(definition, a, b, unit_force);
        case JointKind::slider: return make_slider(definition, a, b, unit_force);
        case JointKind::weld: return make_weld(definition, a, b);
        default: return make_rope_or_spring(definition, a, b);
    }
}

/// A crate's weight. Without gravity, what it would be by default.
float unit_force(const Settings& settings) {
    return static_cast<float>(settings.physics.gravity > 0 ? settings.physics.gravity : 980) / px_per_metre;
}

/// An end holds what is within 2 px of it.
Rect grip_area(Vec2 end) {
    return Rect{0, 0, 1, 1}.moved(pixel_at(end)).grown(2);
}

bool is_held_ground(const World& world, Pixel pixel) {
    return world.blocked().at(pixel) || world.level().platforms.at(pixel);
}

/// The piece, seesaw or immovable prop at a point, other than `except`: what a player would take for ground.
/// 0 if there is none.
EntityId scenery_at(const Bodies& bodies, Vec2 point, EntityId except) {
    const Rect around = grip_area(point);
    EntityId found = 0;
    bodies.query(around, rigid_kinds, [&](const Body& body) {
        const bool is_loose_prop = body.kind == BodyKind::prop && is_dynamic(*body.rigid);
        if (body.id != except && !is_loose_prop && bodies.obstacle(body.id).overlaps(around)) found = body.id;
    });
    return found;
}

b2Body& backdrop_of(const JointContext& context) {
    const b2BodyDef at_the_origin;
    b2Body*& backdrop = context.joints.backdrop;
    if (backdrop == nullptr) backdrop = context.bodies.physics().CreateBody(&at_the_origin);
    return *backdrop;
}

void read_ends(Joint& joint) {
    joint.a = rounded(to_px(joint.rigid->GetAnchorB()) * subpixels_per_px);
    joint.b = rounded(to_px(joint.rigid->GetAnchorA()) * subpixels_per_px);
}

int count_grips(const Joint& joint, const Bodies& bodies) {
    const auto grips = [&](EntityId id, b2Vec2 end) {
        const Body* body = bodies.find(id);
        const Rect around = grip_area(to_px(end));
        return body != nullptr && body->kind == BodyKind::piece && bodies.obstacle(body->id).overlaps(around)
                   ? 1
                   : 0;
    };
    return grips(joint.body_a, joint.rigid->GetAnchorB()) + grips(joint.body_b, joint.rigid->GetAnchorA());
}

bool has_its_bodies(const Joint& joint, const Bodies& bodies) {
    return bodies.find(joint.body_a) != nullptr &&
           (joint.body_b == 0 || bodies.find(joint.body_b) != nullptr);
}

/// Box2D destroys a body's joints with it.
bool is_in_physics(const Joint& joint, const Bodies& bodies) {
    return joint.rigid != nullptr && has_its_bodies(joint, bodies);
}

void destroy_joint(const JointContext& context, Joint& joint) {
    if (is_in_physics(joint, context.bodies))
        context.bodies.physics().DestroyJoint(std::exchange(joint.rigid, nullptr));
}

/// Whether a body is fixed or a seesaw, or is welded to one other than by way of `except`.
bool is_mounting(b2Body& first, const b2Body* except) {
    const auto is_fixed = [](const b2Body& body) {
        return !is_dynamic(body) || is_a(body, category::seesaw);
    };
    const auto is_inner_weld = [&](b2Joint& joint) {
        return is_weld(joint) && joint.GetBodyA() != except && joint.GetBodyB() != except;
    };
    if (is_fixed(first)) return true;
    for (b2Body* body : jointed_bodies(first, is_inner_weld)) {
        for (b2JointEdge* edge = body->GetJointList(); edge != nullptr; edge = edge->next) {
            if (is_inner_weld(*edge->joint) && is_fixed(*edge->other)) return true;
        }
    }
    return false;
}

template <typename Predicate>
void break_joints_if(const JointContext& context, EntityId body, Predicate breaks) {
    for (Joint& joint : context.joints.list) {
        if ((joint.body_a == body || joint.body_b == body) && is_in_physics(joint, context.bodies) &&
            breaks(*joint.rigid))
            destroy_joint(context, joint);
    }
}

/// Whether a motor has yet to reach the limit that it drives towards.
bool is_driving(b2Joint& joint) {
    const auto has_room = [](const auto& motor, float at, float slop) {
        return motor.IsMotorEnabled() && motor.GetMotorSpeed() != 0 &&
               (!motor.IsLimitEnabled() || (motor.GetMotorSpeed() > 0 ? at < motor.GetUpperLimit() - slop
                                                                      : at > motor.GetLowerLimit() + slop));
    };
    if (joint.GetType() == e_revoluteJoint) {
        const auto& hinge = static_cast<b2RevoluteJoint&>(joint);
        return has_room(hinge, hinge.GetJointAngle(), b2_angularSlop / 8);
    }
    if (joint.GetType() != e_prismaticJoint) return false;
    const auto& slider = static_cast<b2PrismaticJoint&>(joint);
    return has_room(slider, slider.GetJointTranslation(), b2_linearSlop);
}

/// A joint breaks if its ends are this far apart, and something stands between them.
constexpr float tearing_px = 24;

/// As it may be after one of its bodies has been moved.
bool is_torn(b2Joint& joint, Vec2 stretch) {
    if (length(stretch) < tearing_px) return false;
    const auto is_held_back = [&](b2Body& body, Vec2 way) {
        for (b2ContactEdge* edge = body.GetContactList(); edge != nullptr; edge = edge->next) {
            if (!is_dynamic(body) || !is_pressing(*edge->contact)) continue;
            const b2Vec2 normal = manifold_from(body, *edge->contact).normal;
            if (dot({normal.x, normal.y}, way) > 0 && overlap_px(*edge->contact) > 0.4F) return true;
        }
        return false;
    };
    return is_held_back(*joint.GetBodyA(), stretch) || is_held_back(*joint.GetBodyB(), stretch * -1);
}

bool holds(const JointContext& context, const Joint& joint) {
    // Box2D ignores the joints of a prop that is attached to something.
    return !joint.overloaded && is_in_physics(joint, context.bodies) && joint.rigid->IsEnabled() &&
           within_reach(to_px(joint.rigid->GetAnchorA())) && within_reach(to_px(joint.rigid->GetAnchorB())) &&
           (joint.grips == 0 || count_grips(joint, context.bodies) >= joint.grips) &&
           (!joint.ground_pixel || is_held_ground(context.world, *joint.ground_pixel));
}

}  // namespace

std::optional<Pixel> ground_near(const World& world, Vec2 point) {
    for (const int dy : {0, -1, 1, -2, 2}) {
        for (const int dx : {0, -1, 1, -2, 2}) {
            if (is_held_ground(world, pixel_at(point) + Pixel{dx, dy}))
                return pixel_at(point) + Pixel{dx, dy};
        }
    }
    return std::nullopt;
}

EntityId add_joint(const JointContext& context, JointDefinition definition, int index, EntityId a,
                   EntityId b) {
    const Body* first = context.bodies.find_rigid(a);
    const Body* second = context.bodies.find_rigid(b);
    if (first == nullptr || (b != 0 && second == nullptr) || a == b ||
        context.joints.list.size() >= max_joints)
        return 0;
    const bool has_length = definition.kind == JointKind::rope || definition.kind == JointKind::spring;
    if (definition.length_px <= 0) definition.length_px = length(definition.a.point - definition.b.point);
    Joint joint;
    joint.id = context.ids.create();
    joint.kind = definition.kind;
    joint.definition = index;
    joint.length_px = has_length ? round_to_int(definition.length_px) : 0;
    joint.body_a = first->id;
    joint.body_b = second != nullptr ? second->id : 0;
    if (definition.b.holder == JointHolder::ground) joint.ground_pixel = definition.b.ground_pixel;
    joint.break_force = definition.break_force * unit_force(context.settings);
    joint.rigid =
        make_rigid_joint(definition, *first->rigid, second != nullptr ? *second->rigid : backdrop_of(context),
                         unit_force(context.settings));
    first->rigid->SetAwake(true);
    if (second != nullptr) second->rigid->SetAwake(true);
    read_ends(joint);
    joint.grips = count_grips(joint, context.bodies);
    joint.origin = {std::move(definition), to_degrees(first->rigid->GetAngle()),
                    second != nullptr ? to_degrees(second->rigid->GetAngle()) : 0};
    context.joints.list.push_back(joint);
    return joint.id;
}

void make_level_joints(const JointContext& context, EntityId first_prop) {
    const auto body_of = [&](const JointEnd& end) -> EntityId {
        if (end.holder == JointHolder::seesaw) return end.index + 1;
        return end.holder == JointHolder::prop ? first_prop + end.index : 0;
    };
    int index = 0;
    for (const JointDefinition& definition : context.world.level().joints)
        add_joint(context, definition, index++, body_of(definition.a), body_of(definition.b));
}

EntityId make_joint(const JointContext& context, const JointDefinition& definition, EntityId a, EntityId b) {
    if (!within_reach(definition.a.point) || !within_reach(definition.b.point)) return 0;
    JointDefinition made = definition;
    const std::optional<Pixel> ground = b == 0 ? ground_near(context.world, made.b.point) : std::nullopt;
    made.b.holder = ground ? JointHolder::ground : JointHolder::backdrop;
    made.b.ground_pixel = ground.value_or(Pixel{});
    if (b == 0 && !ground) b = scenery_at(context.bodies, made.b.point, a);
    return add_joint(context, std::move(made), -1, a, b);
}

bool set_motor(const JointContext& context, EntityId id, float speed, std::optional<float> force) {
    Joint* joint = find_component(context.joints.list, id);
    if (joint == nullptr || !is_in_physics(*joint, context.bodies)) return false;
    const b2JointType type = joint->rigid->GetType();
    if (type != e_revoluteJoint && type != e_prismaticJoint) return false;
    JointDefinition& made = joint->origin.definition;
    made.motor_speed = speed;
    made.motor_force = force.value_or(made.motor_force);
    joint->origin.is_braked = speed == 0;
    const float strength = made.motor_force * unit_force(context.settings);
    if (type == e_revoluteJoint) {
        auto& hinge = static_cast<b2RevoluteJoint&>(*joint->rigid);
        hinge.EnableMotor(true);
        hinge.SetMotorSpeed(to_radians(speed));
        hinge.SetMaxMotorTorque(strength);
    } else {
        auto& slider = static_cast<b2PrismaticJoint&>(*joint->rigid);
        slider.EnableMotor(true);
        slider.SetMotorSpeed(speed / px_per_metre);
        slider.SetMaxMotorForce(strength);
    }
    return true;
}

bool remove_joint(const JointContext& context, EntityId id) {
    std::vector<Joint>& list = context.joints.list;
    const auto found =
        std::find_if(list.begin(), list.end(), [&](const Joint& joint) { return joint.id == id; });
    if (found == list.end()) return false;
    destroy_joint(context, *found);
    list.erase(found);
    return true;
}

void break_stretched_pins(const JointContext& context, EntityId body) {
    constexpr float most_stretch_px = 2;
    const b2Body* moved = context.bodies.find(body)->rigid;
    break_joints_if(context, body, [&](b2Joint& joint) {
        return length(stretch_of(joint)) > most_stretch_px &&
               is_mounting(joint.GetBodyA() == moved ? *joint.GetBodyB() : *joint.GetBodyA(), moved);
    });
}

void break_torn_joints(const JointContext& context, EntityId body) {
    break_joints_if(context, body, [](b2Joint& joint) { return length(stretch_of(joint)) >= tearing_px; });
}

void prepare_joints(const JointContext& context) {
    for (Joint& joint : context.joints.list) {
        if (!is_in_physics(joint, context.bodies)) joint.rigid = nullptr;
        if (joint.rigid == nullptr) continue;
        // A body that was put this far away is not fetched back.
        constexpr float longest_stretch_px = 1'024;
        const Vec2 stretch = stretch_of(*joint.rigid);
        if (length(stretch) > longest_stretch_px || is_torn(*joint.rigid, stretch))
            destroy_joint(context, joint);
        // A slow motor would be put to sleep.
        if (joint.rigid == nullptr || !is_driving(*joint.rigid)) continue;
        joint.rigid->GetBodyA()->SetAwake(true);
        joint.rigid->GetBodyB()->SetAwake(true);
    }
}

void weigh_joints(const JointContext& context) {
    const auto steps_per_second = static_cast<float>(ticks_per_second * context.settings.physics.substeps);
    for (Joint& joint : context.joints.list) {
        if (joint.break_force == 0 || joint.rigid == nullptr) continue;
        float load = joint.rigid->GetReactionForce(steps_per_second).Length();
        // A weld is also wrenched apart, by a force at an arm of a metre.
        if (joint.kind == JointKind::weld)
            load = std::max(load, std::abs(joint.rigid->GetReactionTorque(steps_per_second)));
        joint.overloaded = joint.overloaded || load > joint.break_force;
    }
}

void sync_joints(const JointContext& context) {
    for (Joint& joint : context.joints.list) {
        if (holds(context, joint)) {
            read_ends(joint);
            continue;
        }
        destroy_joint(context, joint);
        joint.rigid = nullptr;
        context.events.report({.type = EventType::joint_broken,
                               .at = rounded(to_vec(joint.b) * (1.0F / subpixels_per_px)),
                               .text = name_of(joint, context.world),
                               .at2 = rounded(to_vec(joint.a) * (1.0F / subpixels_per_px))});
    }
    std::erase_if(context.joints.list, [](const Joint& joint) { return joint.rigid == nullptr; });
}

}  // namespace rubble
