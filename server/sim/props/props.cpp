#include "server/sim/props/props.h"

#include <utility>

#include "common/world/limits.h"
#include "server/sim/stage.h"
#include "server/sim/terrain/rescue.h"

namespace rubble {
namespace {

Obstacle placed(const Stage& stage, const Prop& prop) {
    if (prop.definition < 0) return place_obstacle(prop.id, prop.pose, plain_box_parts(prop.size));
    return place_obstacle(prop.id, prop.pose, stage.level().props[prop.definition].shape.parts);
}

std::string name_of_prop(const Stage& stage, const Prop& prop) {
    return prop.definition < 0 ? "" : stage.level().props[prop.definition].name;
}

BodyId add_prop(Stage& stage, const PropDefinition& definition, int index, Pixel size) {
    Prop prop;
    prop.id = stage.next_prop_id++;
    prop.kind = definition.kind;
    prop.definition = index;
    prop.size = size;
    prop.health = definition.kind == PropClass::enemy ? definition.health : 0;
    prop.body = make_body(*stage.arena->physics,
                          {.position = definition.centre,
                           .angle_deg = definition.angle_deg,
                           .category = category::prop,
                           .friction = definition.friction,
                           .density = definition.weight,
                           .load = definition.weight},
                          definition.shape.parts);
    prop.pose = pose_of(*prop.body);
    stage.arena->obstacles.push_back(placed(stage, prop));
    stage.arena->props.push_back(prop);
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

void make_level_props(Stage& stage) {
    const std::vector<PropDefinition>& definitions = stage.level().props;
    for (std::size_t i = 0; i < definitions.size(); ++i)
        add_prop(stage, definitions[i], static_cast<int>(i), {});
    rescue_props(stage);
}

BodyId make_box_prop(Stage& stage, PropClass kind, Vec2 centre, Pixel size) {
    const bool fits =
        std::min(size.x, size.y) >= 2 && std::max(size.x, size.y) <= 1024 && within_reach(centre);
    if (!fits || stage.arena->props.size() >= max_props) return 0;
    return add_prop(stage, {.kind = kind, .centre = centre, .shape = {plain_box_parts(size)}}, -1, size);
}

void remove_prop(Stage& stage, BodyId id) {
    const Prop* prop = find_prop(stage, id);
    if (prop == nullptr) return;
    Arena& arena = *stage.arena;
    arena.physics->DestroyBody(prop->body);
    std::erase_if(arena.obstacles, [&](const Obstacle& obstacle) { return obstacle.id == id; });
    std::erase_if(arena.props, [&](const Prop& other) { return other.id == id; });
}

Prop* find_prop(Stage& stage, BodyId id) {
    std::vector<Prop>& props = stage.arena->props;
    const auto found =
        std::partition_point(props.begin(), props.end(), [&](const Prop& prop) { return prop.id < id; });
    return found != props.end() && found->id == id ? &*found : nullptr;
}

b2Body* find_body(Stage& stage, BodyId id) {
    if (id >= 1 && id <= stage.arena->seesaws.size()) return stage.arena->seesaws[id - 1].body;
    const Prop* prop = find_prop(stage, id);
    return prop != nullptr ? prop->body : nullptr;
}

const Obstacle& obstacle_of(const Stage& stage, const Prop& prop) {
    const Arena& arena = *stage.arena;
    return arena.obstacles[arena.seesaws.size() + (&prop - arena.props.data())];
}

void hurt_prop(Stage& stage, BodyId id, int hit_points, const std::string& by) {
    Prop* prop = find_prop(stage, id);
    if (prop == nullptr || prop->kind != PropClass::enemy || hit_points <= 0) return;
    prop->health -= hit_points;
    Event event{.type = EventType::hit,
                .by = by,
                .at = rounded(prop->pose.position()),
                .amount = hit_points,
                .text = name_of_prop(stage, *prop)};
    stage.report(event, id);
    if (prop->health > 0) return;
    event.type = EventType::death;
    event.amount = 0;
    stage.report(event, id);
    remove_prop(stage, id);
}

void prepare_props(Stage& stage) {
    for (Prop& prop : stage.arena->props) {
        prop.footing = Footing::of(*prop.body);
        if (prop.body->IsAwake()) stage.arena->colliders.prepare_for(*prop.body);
    }
}

void follow_props(Stage& stage) {
    for (const Prop& prop : stage.arena->props)
        undo_tunnelling(*prop.body, prop.footing, stage.world.blocked());
    rescue_props(stage);
    std::vector<BodyId> fallen;
    for (const Prop& prop : stage.arena->props) {
        if (!is_out_of_bounds(stage.world, prop.pose.position())) continue;
        stage.report({.type = EventType::out_of_bounds,
                      .at = rounded(prop.pose.position()),
                      .text = name_of_prop(stage, prop)},
                     prop.id);
        fallen.push_back(prop.id);
    }
    for (const BodyId id : fallen) remove_prop(stage, id);
}

void rescue_props(Stage& stage) {
    Arena& arena = *stage.arena;
    for (std::size_t i = 0; i < arena.props.size(); ++i) {
        Prop& prop = arena.props[i];
        if (prop.body->IsAwake() && is_buried(*prop.body, stage.world.blocked()))
            lift_out(*prop.body, stage.world);
        const Pose pose = pose_of(*prop.body);
        if (std::exchange(prop.pose, pose) != pose)
            arena.obstacles[arena.seesaws.size() + i] = placed(stage, prop);
    }
}

std::uint64_t hash_props(const Stage& stage) {
    Hasher hasher;
    for (const Prop& prop : stage.arena->props) hash_body(hasher.add(prop.id, prop.health), *prop.body);
    return hasher.value();
}

void show_props(const Stage& stage, std::vector<PropView>& views) {
    views.assign(stage.arena->props.begin(), stage.arena->props.end());
}

}  // namespace rubble
