#include <algorithm>
#include <array>

#include "common/core/error.h"
#include "common/core/trig.h"
#include "server/sim/props/handling.h"
#include "server/sim/rules/calls.h"
#include "server/sim/rules/records.h"

// Driving entities, and tying them to others.
namespace rubble {
namespace {

constexpr std::int64_t steps_per_joint = 1'000;
constexpr double max_spin_deg_per_s = 3'600;

ScriptValue call_set_velocity(ScriptCall& call, const PropContext& context) {
    Prop* prop = find_prop(context.props, read_body_id(call));
    const Vec2 velocity = read_velocity(call);
    const double spin = call.skips() ? 0 : call.number("spin", -max_spin_deg_per_s, max_spin_deg_per_s);
    return prop != nullptr && set_prop_velocity(*prop, velocity, spin);
}

ScriptValue call_set_angle(ScriptCall& call, const PropContext& context) {
    call.spend(steps_per_handling + std::ssize(context.props) / 4);
    Prop* prop = find_prop(context.props, read_body_id(call));
    const double degrees = call.number("degrees", -1e9, 1e9);
    return prop != nullptr && set_prop_angle(context, *prop, degrees);
}

ScriptValue call_attach(ScriptCall& call, const PropContext& context, const ReadingContext& scene) {
    call.spend(steps_per_handling + std::ssize(context.props) / 4);
    Prop* prop = find_prop(context.props, read_body_id(call));
    const Target target = read_target(call);
    const Vec2 offset{call.skips() ? 0 : read_coordinate(call, "dx"),
                      call.skips() ? 0 : read_coordinate(call, "dy")};
    const Body* holder = body_of(scene, target);
    return prop != nullptr && holder != nullptr &&
           attach_prop(context, scene.characters, *prop, holder->id, offset);
}

ScriptValue call_detach(ScriptCall& call, const PropContext& context) {
    call.spend(steps_per_handling + std::ssize(context.props) / 4);
    Prop* prop = find_prop(context.props, read_body_id(call));
    return prop != nullptr && detach_prop(context, *prop);
}

ScriptValue call_touching(ScriptCall& call, const ReadingContext& context) {
    call.spend(20 + (std::ssize(context.props) + std::ssize(context.characters)) / 16);
    const Body* body = context.bodies.find_rigid(read_body_id(call));
    const Prop* prop = body != nullptr ? find_component(context.props, body->id) : nullptr;
    ScriptList targets;
    if (prop == nullptr) return targets;
    const auto spend = [&](std::int64_t steps) { call.spend(steps); };
    for (const Touch& touch : touches_of(context, *prop, spend)) targets.push_back(touched_target(touch));
    return targets;
}

/// What a joint object's properties give, and the geometry that its shape gives.
struct JointOptions : JointDefinition {
    float from_x = 0;
    float from_y = 0;
    float angle_deg = 0;
};

struct JointOption {
    std::string_view key;
    float JointOptions::*member;
    double min;
    double max;
};

constexpr auto joint_options = std::to_array<JointOption>({
    {"break_force", &JointOptions::break_force, 0, 1e9},
    {"motor_speed", &JointOptions::motor_speed, -max_spin_deg_per_s, max_spin_deg_per_s},
    {"motor_force", &JointOptions::motor_force, 0, 1e9},
    {"length", &JointOptions::length_px, 0, 4 * max_coordinate_px},
    {"stiffness", &JointOptions::stiffness_hz, 0, 30},
    {"damping", &JointOptions::damping, 0, 10},
    {"lower_limit", &JointOptions::lower_limit, -max_coordinate_px, 0},
    {"upper_limit", &JointOptions::upper_limit, 0, max_coordinate_px},
    {"from_x", &JointOptions::from_x, -max_coordinate_px, max_coordinate_px},
    {"from_y", &JointOptions::from_y, -max_coordinate_px, max_coordinate_px},
    {"angle", &JointOptions::angle_deg, -360, 360},
});

void read_joint_options(ScriptCall& call, JointOptions& joint) {
    std::array<std::string_view, joint_options.size()> keys;
    std::ranges::transform(joint_options, keys.begin(), &JointOption::key);
    call.fields("options", [&](std::string_view key, ScriptCall& value) {
        const JointOption& option = joint_options.at(place_of_word("an option", key, keys));
        joint.*option.member = static_cast<float>(value.number(key, option.min, option.max));
    });
    if (joint.motor_speed != 0 && joint.kind != JointKind::hinge && joint.kind != JointKind::slider)
        throw InputError("only a hinge or a slider can have a motor_speed");
}

/// On a longer arm, a turn of the body would swing the joint's end out of the world.
bool is_within_arm(const Body* body, Vec2 point) {
    constexpr int longest_arm_px = 2'048;
    return body == nullptr || body->bounds.grown(longest_arm_px).contains(pixel_at(point));
}

ScriptValue call_join(ScriptCall& call, const JointContext& context) {
    // In the order of JointKind.
    static constexpr std::array<std::string_view, 5> kinds{"hinge", "rope", "weld", "spring", "slider"};
    call.spend(steps_per_joint);
    JointOptions joint;
    joint.kind = static_cast<JointKind>(place_of_word("kind", call.text("kind"), kinds));
    const EntityId a = read_body_id(call, "a");
    const EntityId b = call.skips() ? 0 : read_body_id(call, "b");
    joint.b.point = read_point(call);
    const Body* first = context.bodies.find_rigid(a);
    if (first != nullptr) {
        joint.from_x = first->centre.x;
        joint.from_y = first->centre.y;
    }
    if (!call.skips()) read_joint_options(call, joint);
    const bool has_length = joint.kind == JointKind::rope || joint.kind == JointKind::spring;
    joint.a.point = has_length ? Vec2{joint.from_x, joint.from_y} : joint.b.point;
    if (!is_within_arm(first, joint.a.point) || !is_within_arm(context.bodies.find_rigid(b), joint.b.point))
        return {};
    const SinCos axis = sin_cos_degrees(joint.angle_deg);
    joint.axis = {static_cast<float>(axis.cos), static_cast<float>(axis.sin)};
    return id_or_nil(make_joint(context, joint, a, b));
}

ScriptValue call_set_motor(ScriptCall& call, const JointContext& context) {
    call.spend(20);
    const EntityId id = read_body_id(call, "joint");
    const auto speed = static_cast<float>(call.number("speed", -max_spin_deg_per_s, max_spin_deg_per_s));
    std::optional<float> force;
    if (!call.skips()) force = static_cast<float>(call.number("force", 0, 1e9));
    return set_motor(context, id, speed, force);
}

ScriptValue call_unjoin(ScriptCall& call, const JointContext& context) {
    call.spend(steps_per_handling + std::ssize(context.joints.list) / 4);
    return remove_joint(context, read_body_id(call));
}

ScriptValue call_joints(ScriptCall& /*call*/, const JointContext& context, const ReadingContext& scene) {
    ScriptList list;
    for (const Joint& joint : context.joints.list) list.emplace_back(joint_record(scene, joint));
    return list;
}

}  // namespace

std::span<const RulesFunction> entity_functions() {
    static constexpr std::array functions{rules_function<call_set_velocity>("set_velocity"),
                                          rules_function<call_set_angle>("set_angle"),
                                          rules_function<call_set_motor>("set_motor"),
                                          rules_function<call_attach>("attach"),
                                          rules_function<call_detach>("detach"),
                                          rules_function<call_touching>("touching"),
                                          rules_function<call_join>("join"),
                                          rules_function<call_unjoin>("unjoin"),
                                          rules_function<call_joints>("joints")};
    return functions;
}

}  // namespace rubble
