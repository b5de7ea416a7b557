#include "server/sim/props/props.h"

#include <utility>

#include "common/world/limits.h"
#include "server/sim/terrain/ground.h"
#include "server/sim/terrain/rescue.h"

namespace rubble {
namespace {

void place_prop(const PropContext& context, const Prop& prop) {
    if (prop.definition < 0) return context.bodies.place(prop.entity, prop.pose, plain_box_parts(prop.size));
    context.bodies.place(prop.entity, prop.pose, context.world.level().props[prop.definition].shape.parts);
}

std::string name_of_prop(const PropContext& context, const Prop& prop) {
    return prop.definition < 0 ? "" : context.world.level().props[prop.definition].name;
}

BodyId add_prop(const PropContext& context, const PropDefinition& definition, int index, Pixel size) {
    Prop prop;
    prop.entity = context.ids.create();
    prop.id = context.ids.next_body++;
    prop.kind = definition.kind;
    prop.definition = index;
    prop.size = size;
    prop.health = definition.kind == PropClass::enemy ? definition.health : 0;
    prop.body = context.bodies.add_rigid({.entity = prop.entity,
                                          .kind = BodyKind::prop,
                                          .number = prop.id,
                                          .weight = definition.weight,
                                          .is_target = prop.kind == PropClass::enemy},
                                         {.position = definition.centre,
                                          .angle_deg = definition.angle_deg,
                                          .category = category::prop,
                                          .friction = definition.friction,
                                          .density = definition.weight},
                                         definition.shape.parts);
    prop.pose = pose_of(*prop.body);
    place_prop(context, prop);
    context.props.push_back(prop);
    return prop.id;
}

void lift_out(b2Body& body, const World& world) {
    const Rect bounds = bounds_of(body);
    std::optional<Pixel> move = way_out(world, bounds, 256);
    // The world is open at the top, so this ends.
    for (Pixel up; !move; --up.y) {
        if (!world.blocked().any(bounds.moved(up))) move = up;
    }
    set_down(body, *move);
}

}  // namespace

void make_level_props(const PropContext& context) {
    const std::vector<PropDefinition>& definitions = context.world.level().props;
    for (std::size_t i = 0; i < definitions.size(); ++i)
        add_prop(context, definitions[i], static_cast<int>(i), {});
    rescue_props(context);
}

BodyId make_box_prop(const PropContext& context, PropClass kind, Vec2 centre, Pixel size) {
    const bool fits =
        std::min(size.x, size.y) >= 2 && std::max(size.x, size.y) <= 1024 && within_reach(centre);
    if (!fits || context.props.size() >= max_props) return 0;
    return add_prop(context, {.kind = kind, .centre = centre, .shape = {plain_box_parts(size)}}, -1, size);
}

void remove_prop(const PropContext& context, BodyId id) {
    const Prop* prop = find_prop(context.props, id);
    if (prop == nullptr) return;
    context.bodies.remove(prop->entity);
    context.props.erase(component_position(context.props, prop->entity));
}

Prop* find_prop(std::span<Prop> props, BodyId id) {
    const auto found =
        std::partition_point(props.begin(), props.end(), [&](const Prop& prop) { return prop.id < id; });
    return found != props.end() && found->id == id ? &*found : nullptr;
}

void hurt_prop(const PropContext& context, BodyId id, int hit_points, const std::string& by) {
    Prop* prop = find_prop(context.props, id);
    if (prop == nullptr || prop->kind != PropClass::enemy || hit_points <= 0) return;
    prop->health -= hit_points;
    Event event{.type = EventType::hit,
                .by = by,
                .at = rounded(prop->pose.position()),
                .amount = hit_points,
                .text = name_of_prop(context, *prop)};
    context.events.report(event, id);
    if (prop->health > 0) return;
    event.type = EventType::death;
    event.amount = 0;
    context.events.report(event, id);
    remove_prop(context, id);
}

void prepare_props(std::span<Prop> props, Colliders& colliders) {
    for (Prop& prop : props) {
        prop.footing = Footing::of(*prop.body);
        if (prop.body->IsAwake()) colliders.prepare_for(*prop.body);
    }
}

void sync_props(const PropContext& context) {
    for (const Prop& prop : context.props) undo_tunnelling(*prop.body, prop.footing, context.world.blocked());
    rescue_props(context);
    std::vector<BodyId> fallen;
    for (const Prop& prop : context.props) {
        if (!is_out_of_bounds(context.world, prop.pose.position())) continue;
        context.events.report({.type = EventType::out_of_bounds,
                               .at = rounded(prop.pose.position()),
                               .text = name_of_prop(context, prop)},
                              prop.id);
        fallen.push_back(prop.id);
    }
    for (const BodyId id : fallen) remove_prop(context, id);
}

void rescue_props(const PropContext& context) {
    for (Prop& prop : context.props) {
        if (prop.body->IsAwake() && is_buried(*prop.body, context.world.blocked()))
            lift_out(*prop.body, context.world);
        const Pose pose = pose_of(*prop.body);
        if (std::exchange(prop.pose, pose) != pose) place_prop(context, prop);
    }
}

}  // namespace rubble
