#include "server/sim/joints/joints.h"

#include <cmath>
#include <utility>

#include "common/world/entity_lookup.h"
#include "common/world/limits.h"
#include "server/sim/joints/rigid_joint.h"

namespace rubble {
namespace {

/// A crate's weight. Without gravity, what it would be by default.
float unit_force(const Settings& settings) {
    return static_cast<float>(settings.physics.gravity > 0 ? settings.physics.gravity : 980) / px_per_metre;
}

bool is_held_ground(const World& world, Pixel pixel) {
    return world.blocked().at(pixel) || world.level().platforms.at(pixel);
}

std::optional<Pixel> ground_near(const World& world, Vec2 point) {
    for (const int dy : {0, -1, 1, -2, 2}) {
        for (const int dx : {0, -1, 1, -2, 2}) {
            if (is_held_ground(world, pixel_at(point) + Pixel{dx, dy}))
                return pixel_at(point) + Pixel{dx, dy};
        }
    }
    return std::nullopt;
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
        const Rect around = Rect{0, 0, 1, 1}.moved(pixel_at(to_px(end))).grown(2);
        return body != nullptr && body->kind == BodyKind::piece && bodies.obstacle(body->id).overlaps(around)
                   ? 1
                   : 0;
    };
    return grips(joint.body_a, joint.rigid->GetAnchorB()) + grips(joint.body_b, joint.rigid->GetAnchorA());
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
    // Box2D would put a slow motor to sleep.
    if (definition.motor_speed != 0) first->rigid->SetSleepingAllowed(false);
    read_ends(joint);
    joint.grips = count_grips(joint, context.bodies);
    context.joints.list.push_back(joint);
    return joint.id;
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
    if (!is_in_physics(joint, context.bodies)) return;
    const Body& first = *context.bodies.find(joint.body_a);
    context.bodies.physics().DestroyJoint(std::exchange(joint.rigid, nullptr));
    if (first.rigid->GetType() == b2_dynamicBody && first.rigid->GetJointList() == nullptr)
        first.rigid->SetSleepingAllowed(true);
}

/// A joint that Box2D cannot satisfy, such as one on a very long arm, throws its bodies further in each step,
/// until their places are not numbers.
bool was_flung(const b2Body& body, const Footing& before) {
    constexpr float longest_leap_px = 1'024;
    constexpr float greatest_turn_rad = 4 * b2_pi;
    return !(length(to_px(body.GetPosition() - before.position)) <= longest_leap_px &&
             std::abs(body.GetAngle() - before.angle) <= greatest_turn_rad);
}

void give_way_if_flung(const JointContext& context, Joint& joint) {
    const std::array bodies{joint.rigid->GetBodyA(), joint.rigid->GetBodyB()};
    if (!was_flung(*bodies[0], joint.footings[0]) && !was_flung(*bodies[1], joint.footings[1])) return;
    destroy_joint(context, joint);
    for (std::size_t i = 0; i < bodies.size(); ++i) {
        if (bodies[i]->GetType() == b2_dynamicBody) rest_at(*bodies[i], joint.footings[i]);
    }
}

bool holds(const JointContext& context, const Joint& joint) {
    return !joint.overloaded && is_in_physics(joint, context.bodies) &&
           within_reach(to_px(joint.rigid->GetAnchorA())) && within_reach(to_px(joint.rigid->GetAnchorB())) &&
           (joint.grips == 0 || count_grips(joint, context.bodies) >= joint.grips) &&
           (!joint.ground_pixel || is_held_ground(context.world, *joint.ground_pixel));
}

}  // namespace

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
    return add_joint(context, std::move(made), -1, a, b);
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

void prepare_joints(const JointContext& context) {
    for (Joint& joint : context.joints.list) {
        if (is_in_physics(joint, context.bodies))
            joint.footings = {Footing::of(*joint.rigid->GetBodyA()), Footing::of(*joint.rigid->GetBodyB())};
    }
}

void weigh_joints(const JointContext& context) {
    const auto steps_per_second = static_cast<float>(ticks_per_second * context.settings.physics.substeps);
    for (Joint& joint : context.joints.list) {
        if (is_in_physics(joint, context.bodies)) give_way_if_flung(context, joint);
        if (joint.break_force == 0 || !is_in_physics(joint, context.bodies)) continue;
        float load = joint.rigid->GetReactionForce(steps_per_second).Length();
        // A weld is also wrenched apart, by a force at an arm of a metre.
        if (joint.kind == JointKind::weld)
            load = std::max(load, std::abs(joint.rigid->GetReactionTorque(steps_per_second)));
        joint.overloaded = joint.overloaded || load > joint.break_force;
    }
    prepare_joints(context);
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
                               .text = name_of(joint, context.world)});
    }
    std::erase_if(context.joints.list, [](const Joint& joint) { return joint.rigid == nullptr; });
}

}  // namespace rubble
