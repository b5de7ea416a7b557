#include "server/sim/entities/bodies.h"

#include <algorithm>
#include <utility>

#include "common/core/polygon.h"

namespace rubble {
namespace {

template <typename Obstacles>
auto obstacle_position(Obstacles& obstacles, EntityId number) {
    return std::partition_point(obstacles.begin(), obstacles.end(),
                                [&](const Obstacle& obstacle) { return obstacle.id < number; });
}

template <typename Rows>
auto* find_row(Rows& rows_by_kind, EntityKey entity) {
    decltype(rows_by_kind[0].data()) row = nullptr;
    for (auto& rows : rows_by_kind) {
        if (row == nullptr) row = find_component(rows, entity);
    }
    return row;
}

}  // namespace

b2Body* Bodies::add_rigid(Body body, const BodyPlan& plan, const std::vector<Polygon>& parts) {
    body.rigid = make_body(physics_, plan, parts);
    body.rigid->GetUserData().pointer = static_cast<std::uintptr_t>(body.entity);
    put(body);
    return body.rigid;
}

b2Body* Bodies::add_rigid(Body body, b2BodyDef definition) {
    definition.userData.pointer = static_cast<std::uintptr_t>(body.entity);
    body.rigid = physics_.CreateBody(&definition);
    put(body);
    return body.rigid;
}

void Bodies::put(const Body& body) {
    std::vector<Body>& rows = rows_[static_cast<std::size_t>(body.kind)];
    const auto position = component_position(rows, body.entity);
    if (position != rows.end() && position->entity == body.entity) {
        *position = body;
    } else {
        rows.insert(position, body);
    }
}

void Bodies::place(EntityKey entity, Pose pose, const std::vector<Polygon>& local_parts) {
    place(entity, place_obstacle(find(entity)->number, pose, local_parts));
}

void Bodies::place(EntityKey entity, Obstacle placed) {
    Body& body = *find_row(rows_, entity);
    std::vector<Obstacle>& shapes = shapes_for(body);
    auto position = obstacle_position(shapes, body.number);
    if (position == shapes.end() || position->id != body.number) {
        position = shapes.emplace(position);
    } else if (std::exchange(body.moved_in_step, step_) != step_) {
        body.last_frame = position->frame;
    }
    *position = std::move(placed);
    body.centre = position->pose.position();
    body.bounds = enclosing(position->bounds, Rect{0, 0, 1, 1}.moved(pixel_at(body.centre)));
}

void Bodies::remove(EntityKey entity) {
    const Body* body = find(entity);
    if (body == nullptr) return;
    if (body->rigid != nullptr) physics_.DestroyBody(body->rigid);
    if (body->number != 0) shapes_for(*body).erase(obstacle_position(shapes_for(*body), body->number));
    std::vector<Body>& rows = rows_[static_cast<std::size_t>(body->kind)];
    rows.erase(component_position(rows, entity));
}

void Bodies::set_solid(EntityKey entity, bool solid) {
    Body body = *find(entity);
    const auto position = obstacle_position(shapes_for(body), body.number);
    Obstacle shape = std::move(*position);
    shapes_for(body).erase(position);
    std::vector<Body>& rows = rows_[static_cast<std::size_t>(body.kind)];
    rows.erase(component_position(rows, entity));

    body.kind = solid ? BodyKind::prop : BodyKind::marker;
    put(body);
    shapes_for(body).insert(obstacle_position(shapes_for(body), body.number), std::move(shape));
}

const Body* Bodies::find(EntityKey entity) const {
    return find_row(rows_, entity);
}

const Body* Bodies::find(b2Body& rigid) const {
    return find(static_cast<EntityKey>(rigid.GetUserData().pointer));
}

const Body* Bodies::find_numbered(EntityId number) const {
    if (number == 0) return nullptr;
    for (const std::vector<Body>& rows : rows_) {
        const auto found = std::partition_point(rows.begin(), rows.end(),
                                                [&](const Body& body) { return body.number < number; });
        if (found != rows.end() && found->number == number) return &*found;
    }
    return nullptr;
}

std::vector<Polygon> Bodies::parts(const Body& body) const {
    const Rect box = body.bounds;
    if (body.number == 0) return {box_polygon(to_vec({box.x, box.y}), to_vec({box.width, box.height}))};
    const std::vector<Polygon>& placed = obstacle(body.number).parts;
    return placed.empty() ? parts_of(*body.rigid) : placed;
}

const Obstacle& Bodies::obstacle(EntityId number) const {
    const auto position = obstacle_position(obstacles_, number);
    const bool is_solid = position != obstacles_.end() && position->id == number;
    return is_solid ? *position : *obstacle_position(marker_shapes_, number);
}

}  // namespace rubble
