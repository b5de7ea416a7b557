#include "server/sim/entities/bodies.h"

#include <algorithm>
#include <utility>

#include "common/core/polygon.h"
#include "server/sim/physics/stepper.h"

namespace rubble {
namespace {

template <typename Rows>
auto* find_row(Rows& rows_by_kind, EntityId id) {
    decltype(rows_by_kind[0].data()) row = nullptr;
    for (auto& rows : rows_by_kind) {
        if (row == nullptr) row = find_component(rows, id);
    }
    return row;
}

}  // namespace

b2Body* Bodies::add_rigid(Body body, const BodyPlan& plan, const std::vector<Polygon>& parts) {
    body.rigid = make_body(physics_, plan, parts);
    body.rigid->GetUserData().pointer = static_cast<std::uintptr_t>(body.id);
    put(body);
    return body.rigid;
}

b2Body* Bodies::add_rigid(Body body, b2BodyDef definition) {
    definition.userData.pointer = static_cast<std::uintptr_t>(body.id);
    body.rigid = physics_.CreateBody(&definition);
    put(body);
    return body.rigid;
}

void Bodies::invalidate(BodyKind kind) {
    indexes_[static_cast<std::size_t>(kind)].invalidate();
    if (rigid_kinds.has(kind)) obstacle_index_.invalidate();
}

void Bodies::put(const Body& body) {
    invalidate(body.kind);
    std::vector<Body>& rows = rows_[static_cast<std::size_t>(body.kind)];
    const auto position = component_position(rows, body.id);
    if (position != rows.end() && position->id == body.id) {
        *position = body;
    } else {
        rows.insert(position, body);
    }
}

void Bodies::place(EntityId id, Pose pose, const std::vector<Polygon>& local_parts) {
    place(id, place_obstacle(id, pose, local_parts));
}

void Bodies::place(EntityId id, Obstacle placed) {
    Body& body = *find_row(rows_, id);
    invalidate(body.kind);
    std::vector<Obstacle>& shapes = shapes_for(body);
    auto position = component_position(shapes, body.id);
    if (position == shapes.end() || position->id != body.id) {
        position = shapes.emplace(position);
    } else if (std::exchange(body.moved_in_step, step_) != step_) {
        body.last_frame = position->frame;
    }
    *position = std::move(placed);
    body.centre = position->pose.position();
    body.bounds = enclosing(position->bounds, Rect{0, 0, 1, 1}.moved(pixel_at(body.centre)));

    // No drag calms what is pushed to and fro between contacts that cannot all be met.
    const auto has_strayed = [&](Pixel corner) {
        return length(body.rest_frame.to_world(position->frame.to_local(to_vec(corner))) - to_vec(corner)) >
               1 + body.lingering.overdue_s() / 2;
    };
    if (has_strayed({body.bounds.x, body.bounds.y}) ||
        has_strayed({body.bounds.right(), body.bounds.bottom()})) {
        body.rest_frame = position->frame;
        body.rests_since_step = step_;
    }
}

void Bodies::note_put(EntityId id) {
    find_row(rows_, id)->put_in_step = step_;
}

void Bodies::restart_rest(EntityId id) {
    find_row(rows_, id)->rests_since_step = step_;
}

void Bodies::set_lingering(EntityId id, Lingering lingering) {
    find_row(rows_, id)->lingering = lingering;
}

void Bodies::remove(EntityId id) {
    const Body* body = find(id);
    if (body == nullptr) return;
    invalidate(body->kind);
    if (body->rigid != nullptr) physics_.DestroyBody(body->rigid);
    if (body->rigid != nullptr) shapes_for(*body).erase(component_position(shapes_for(*body), body->id));
    std::vector<Body>& rows = rows_[static_cast<std::size_t>(body->kind)];
    rows.erase(component_position(rows, id));
}

void Bodies::set_solid(EntityId id, bool solid) {
    Body body = *find(id);
    invalidate(body.kind);
    const auto position = component_position(shapes_for(body), body.id);
    Obstacle shape = std::move(*position);
    shapes_for(body).erase(position);
    std::vector<Body>& rows = rows_[static_cast<std::size_t>(body.kind)];
    rows.erase(component_position(rows, id));

    body.kind = solid ? BodyKind::prop : BodyKind::marker;
    put(body);
    shapes_for(body).insert(component_position(shapes_for(body), body.id), std::move(shape));
}

void Bodies::set_burdens(std::vector<Burden> burdens) {
    std::ranges::stable_sort(burdens, {}, &Burden::id);
    const auto wake_if_changed = [&](const Burden& burden) {
        const Body* body = find_rigid(burden.id);
        // Less than this comes of the body's own falling asleep, which may move a rider by a pixel.
        const auto is_alike = [](const Burden& a, const Burden& b) {
            return length(a.force - b.force) <= length(a.force) / 64 &&
                   std::abs(a.torque - b.torque) <= length(a.force) * 1.5F / px_per_metre;
        };
        // One that has only just been calmed would be set off again by its rider's last step.
        if (body != nullptr && !body->rigid->IsAwake() && body->lingering.overdue_s() == 0 &&
            !std::ranges::equal(std::ranges::equal_range(burdens, burden.id, {}, &Burden::id),
                                std::ranges::equal_range(burdens_, burden.id, {}, &Burden::id), is_alike))
            wake_quietly(*body->rigid);
    };
    std::ranges::for_each(burdens_, wake_if_changed);
    for (const Burden& burden : burdens) {
        Body* body = find_row(rows_, burden.id);
        if (body == nullptr || body->rigid == nullptr) continue;
        body->burdened_in_step = step_;
        wake_if_changed(burden);
        body->rigid->ApplyForceToCenter({burden.force.x, burden.force.y}, false);
        body->rigid->ApplyTorque(burden.torque, false);
    }
    burdens_ = std::move(burdens);
}

void Bodies::remember_moves(std::size_t steps) {
    if (steps == 0) return;
    std::vector<PastFrame>& moved = *past_frames_.emplace(past_frames_.begin());
    for (const Obstacle& placed : obstacles_) {
        if (const Body& body = *find(placed.id); is_moving(body)) moved.push_back({body.id, body.last_frame});
    }
    if (past_frames_.size() > steps) past_frames_.pop_back();
}

const Frame& Bodies::frame_before(const Body& body, std::size_t steps) const {
    for (std::size_t step = std::min(steps, past_frames_.size()); step > 0; --step) {
        if (const PastFrame* past = find_component(past_frames_[step - 1], body.id)) return past->frame;
    }
    return is_moving(body) ? body.last_frame : obstacle(body.id).frame;
}

const Body* Bodies::find(EntityId id) const {
    return find_row(rows_, id);
}

const Body* Bodies::find(b2Body& rigid) const {
    return find(static_cast<EntityId>(rigid.GetUserData().pointer));
}

const Body* Bodies::find_rigid(EntityId id) const {
    const Body* body = find(id);
    return body != nullptr && body->rigid != nullptr ? body : nullptr;
}

std::vector<Polygon> Bodies::parts(const Body& body) const {
    const Rect box = body.bounds;
    if (body.rigid == nullptr) return {box_polygon(to_vec({box.x, box.y}), to_vec({box.width, box.height}))};
    const std::vector<Polygon>& placed = obstacle(body.id).parts;
    return placed.empty() ? parts_of(*body.rigid) : placed;
}

const Obstacle& Bodies::obstacle(EntityId id) const {
    const auto position = component_position(obstacles_, id);
    const bool is_solid = position != obstacles_.end() && position->id == id;
    return is_solid ? *position : *component_position(marker_shapes_, id);
}

void Bodies::serialize(Archive& archive) {
    archive(step_);
    for (std::vector<Body>& rows : rows_) {
        for (Body& body : rows) {
            archive.between(body.weight, 0, 1e12, "a body's weight");
            archive(body.is_target, body.last_frame, body.moved_in_step, body.put_in_step,
                    body.burdened_in_step, body.rest_frame, body.rests_since_step, body.lingering.place,
                    body.lingering.steps, body.lingering.departures);
            if (body.rigid != nullptr) continue;
            if (archive.is_loading()) invalidate(body.kind);
            archive.within(2 * max_coordinate_px, "a character's place", body.centre, body.bounds.x,
                           body.bounds.y);
            archive.between(body.bounds.width, 2, 1'024, "a character's width");
            archive.between(body.bounds.height, 2, 1'024, "a character's height");
        }
    }
    archive.list(burdens_, SIZE_MAX,
                 [&](Burden& burden) { archive(burden.id, burden.force, burden.torque); });
    archive.require(std::ranges::is_sorted(burdens_, {}, &Burden::id), "the order of burdens");
    archive.list(past_frames_, max_rewind_ticks, [&](std::vector<PastFrame>& moved) {
        archive.list(moved, SIZE_MAX, [&](PastFrame& past) {
            archive(past.id);
            archive.within(4 * max_coordinate_px, "a body's past place", past.frame.origin);
            archive.within(1.01, "a body's past angle", past.frame.rotation.sin, past.frame.rotation.cos);
        });
    });
}

}  // namespace rubble
