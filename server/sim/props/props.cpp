#include "server/sim/props/props.h"

#include <utility>

#include "common/world/entity_lookup.h"
#include "common/world/limits.h"
#include "server/sim/entities/jam.h"
#include "server/sim/terrain/ground.h"
#include "server/sim/terrain/rescue.h"

namespace rubble {
namespace {

b2BodyType body_type_of(const EntityKind* kind) {
    if (kind == nullptr || kind->body == KindBody::dynamic) return b2_dynamicBody;
    return kind->body == KindBody::fixed ? b2_staticBody : b2_kinematicBody;
}

EntityId add_prop(const PropContext& context, const PropDefinition& definition, int index, Pixel size) {
    const Level& level = context.world.level();
    const EntityKind* kind = level.kind_of(definition);
    const Material& material = level.material(definition.material);
    const float weight = definition.weight * material.density;
    Prop prop;
    prop.id = context.ids.create();
    prop.kind = kind == nullptr ? definition.kind : kind->health > 0 ? PropClass::enemy : PropClass::crate;
    prop.user_kind = kind == nullptr ? 0 : *definition.user_kind + 1;
    prop.definition = index;
    prop.size = size;
    if (prop.kind == PropClass::enemy) prop.health = kind != nullptr ? kind->health : definition.health;
    const bool solid = is_solid(prop, level);
    prop.body = context.bodies.add_rigid({.id = prop.id,
                                          .kind = solid ? BodyKind::prop : BodyKind::marker,
                                          .weight = weight,
                                          .is_target = prop.kind == PropClass::enemy && kind == nullptr},
                                         {.type = body_type_of(kind),
                                          .position = definition.centre,
                                          .angle_deg = definition.angle_deg,
                                          .category = category::prop,
                                          .collides_with = solid ? category::all : std::uint16_t{0},
                                          .friction = definition.friction,
                                          .density = weight,
                                          .is_upright = kind != nullptr && kind->is_upright},
                                         definition.shape.parts);
    if (material.bounce) set_bounce(*prop.body, *material.bounce);
    prop.pose = pose_of(*prop.body);
    context.bodies.place(prop.id, prop.pose, definition.shape.parts);
    context.bodies.note_put(prop.id);
    context.props.push_back(prop);
    return prop.id;
}

/// Gives a kinematic prop its speed, or none while it would crush something.
void steer_kinematic(const PropContext& context, const Prop& prop) {
    const Body& body = *context.bodies.find(prop.id);
    const Pose next = Pose::of(prop.pose.position() + prop.velocity_px_per_s * step_seconds,
                               prop.pose.degrees() + prop.spin_deg_per_s * tick_seconds);
    const bool moves = prop.velocity_px_per_s != Vec2{} || prop.spin_deg_per_s != 0;
    const bool waits = moves && body.kind == BodyKind::prop &&
                       would_jam(context.bodies, context.world, body,
                                 place_obstacle(prop.id, next, local_parts(prop, context.world)));
    prop.body->SetLinearVelocity(to_metres(waits ? Vec2{} : prop.velocity_px_per_s));
    prop.body->SetAngularVelocity(waits ? 0 : to_radians(prop.spin_deg_per_s));
}

}  // namespace

std::vector<Polygon> local_parts(const Prop& prop, const World& world) {
    const auto shape = shape_of(prop, world);
    return shape != nullptr ? shape->parts : plain_box_parts(prop.size);
}

EntityId make_level_prop(const PropContext& context, int index) {
    return add_prop(context, context.world.level().props[index], index, {});
}

void make_level_props(const PropContext& context) {
    for (int i = 0; i < std::ssize(context.world.level().props); ++i) make_level_prop(context, i);
}

EntityId make_box_prop(const PropContext& context, PropClass kind, Vec2 centre, Pixel size) {
    const bool fits =
        std::min(size.x, size.y) >= 2 && std::max(size.x, size.y) <= 1024 && within_reach(centre);
    if (!fits || context.props.size() >= max_props) return 0;
    return add_prop(context, {.kind = kind, .centre = centre, .shape = {plain_box_parts(size)}}, -1, size);
}

EntityId make_entity(const PropContext& context, std::uint32_t kind, Vec2 centre, Pixel size) {
    const Level& level = context.world.level();
    if (kind >= level.kinds.size() || !within_reach(centre) || context.props.size() >= max_props) return 0;
    const EntityKind& made = level.kinds[kind];
    const std::vector<Polygon> parts =
        local_parts(Prop{{.size = size, .user_kind = kind + 1}}, context.world);
    if (!std::ranges::all_of(parts, is_usable_part)) return 0;
    return add_prop(context,
                    {.centre = centre,
                     .shape = {parts},
                     .weight = made.weight,
                     .friction = made.friction,
                     .material = made.material,
                     .user_kind = kind},
                    -1, size);
}

void remove_prop(const PropContext& context, EntityId id) {
    const Prop* prop = find_prop(context.props, id);
    if (prop == nullptr) return;
    context.bodies.remove(prop->id);
    context.props.erase(component_position(context.props, prop->id));
}

Prop* find_prop(std::span<Prop> props, EntityId id) {
    const auto found =
        std::partition_point(props.begin(), props.end(), [&](const Prop& prop) { return prop.id < id; });
    return found != props.end() && found->id == id ? &*found : nullptr;
}

void hurt_prop(const PropContext& context, EntityId id, int hit_points, const std::string& by) {
    wound_prop(context, id, filter_prop_hit(context, id, hit_points, by, {}).value_or(0), by);
}

std::optional<int> filter_prop_hit(const PropContext& context, EntityId id, int hit_points,
                                   const std::string& by, std::optional<WeaponIndex> weapon) {
    const Prop* prop = find_prop(context.props, id);
    if (prop == nullptr || prop->kind != PropClass::enemy || hit_points <= 0 || !context.vetoes.filter_hit)
        return hit_points;
    return context.vetoes.filter_hit({{}, id, by, weapon, rounded(prop->pose.position()), hit_points});
}

void wound_prop(const PropContext& context, EntityId id, int hit_points, const std::string& by) {
    Prop* prop = find_prop(context.props, id);
    if (prop == nullptr || prop->kind != PropClass::enemy || hit_points <= 0) return;
    prop->health -= hit_points;
    Event event{.type = EventType::hit,
                .by = by,
                .at = rounded(prop->pose.position()),
                .amount = hit_points,
                .text = name_of(*prop, context.world)};
    // So that a display does not call a barrel an enemy.
    if (event.text.empty() && prop->user_kind != 0) event.text = class_of(*prop, context.world.level());
    const int radius_px = radius_px_of(*prop, context.world);
    event.at2 = event.at + Pixel{radius_px, radius_px};
    context.events.report(event, id);
    if (prop->health > 0) return;
    event.type = EventType::death;
    event.amount = 0;
    context.events.report(event, id);
    remove_prop(context, id);
}

void sync_prop(const PropContext& context, Prop& prop) {
    const Pose pose = pose_of(*prop.body);
    if (std::exchange(prop.pose, pose) != pose)
        context.bodies.place(prop.id, pose, local_parts(prop, context.world));
}

void prepare_props(const PropContext& context) {
    for (Prop& prop : context.props) {
        prop.footing = BodySnapshot::of(*prop.body);
        if (prop.body->GetType() == b2_kinematicBody) steer_kinematic(context, prop);
    }
}

std::vector<EntityId> sync_props(const PropContext& context) {
    std::vector<EntityId> held_back;
    std::vector<EntityId> fallen;
    for (Prop& prop : context.props) {
        if (is_dynamic(*prop.body) && undo_tunnelling(*prop.body, prop.footing, context.world.blocked()))
            held_back.push_back(prop.id);
        sync_prop(context, prop);
        if (!prop.is_attached() && is_out_of_bounds(context.world, prop.pose.position()))
            fallen.push_back(prop.id);
    }
    for (const EntityId id : fallen) lose_prop(context, id);
    return held_back;
}

void lose_prop(const PropContext& context, EntityId id) {
    const Prop& prop = *find_prop(context.props, id);
    context.events.report({.type = EventType::out_of_bounds,
                           .at = rounded(prop.pose.position()),
                           .text = name_of(prop, context.world)},
                          id);
    remove_prop(context, id);
}

}  // namespace rubble
