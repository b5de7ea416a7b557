#include "server/sim/props/handling.h"

#include <set>

#include "common/world/ground_ray.h"
#include "common/world/limits.h"

namespace rubble {
namespace {

/// Wakes what it leaves, too.
void teleport_prop(const PropContext& context, Prop& prop, Vec2 centre, float radians) {
    for (b2ContactEdge* edge = prop.body->GetContactList(); edge != nullptr; edge = edge->next)
        edge->other->SetAwake(true);
    for (b2JointEdge* edge = prop.body->GetJointList(); edge != nullptr; edge = edge->next)
        edge->other->SetAwake(true);
    prop.body->SetTransform(to_metres(centre), radians);
    prop.body->SetAwake(true);
    context.bodies.note_put(prop.id);
    sync_prop(context, prop);
}

void put_prop(const PropContext& context, Prop& prop, Vec2 centre, float radians) {
    teleport_prop(context, prop, centre, radians);
    prop.body->SetLinearVelocity({0, 0});
    prop.body->SetAngularVelocity(0);
}

void wake_bodies_around(const PropContext& context, const Prop& prop) {
    wake_bodies_in(context.bodies.physics(), bounds_of(*prop.body));
}

/// What is carried passes through walls. Before it turns solid, this draws it back towards its holder, until
/// it is on the same side of them.
void draw_back_to_holder(const PropContext& context, Prop& prop) {
    constexpr float longest_arm_px = 256;
    const float arm_px = length(prop.offset);
    const Vec2 centre = to_px(prop.body->GetPosition());
    // The holder may be gone, but the prop has its angle.
    const Vec2 holder = to_px(prop.body->GetWorldPoint(to_metres(prop.offset * -1)));
    const Mask& blocked = context.world.blocked();
    if (arm_px < 1 || arm_px > longest_arm_px || blocked.at(pixel_at(holder))) return;

    const Vec2 way = (centre - holder) * (1 / arm_px);
    float reach_px = arm_px;
    for (const Polygon& part : parts_of(*prop.body)) {
        for (const Vec2 corner : part) reach_px = std::max(reach_px, dot(corner - holder, way));
    }
    if (const std::optional<GroundHit> wall = first_solid_between(blocked, holder, holder + way * reach_px))
        put_prop(context, prop, centre - way * std::min(arm_px, reach_px * (1 - wall->share)),
                 prop.body->GetAngle());
}

/// Null unless it is attached to a prop.
Prop* holding_prop(const PropContext& context, const Prop& prop) {
    return prop.attached_to == 0 ? nullptr : find_component(context.props, prop.holder);
}

/// A view names a holder by its player's slot if it has one, so that their client can predict it.
void show_holder(std::span<const Character> characters, Prop& prop) {
    const Character* character = find_component(characters, prop.holder);
    const bool is_carried = character != nullptr && character->is_controlled();
    prop.carrier = is_carried ? character->slot + 1 : 0;
    prop.attached_to = is_carried ? 0 : prop.holder;
}

void go_with_holder(const PropContext& context, Prop& prop) {
    const Body* holder = context.bodies.find(prop.holder);
    const Frame frame = holder == nullptr          ? Frame{}
                        : holder->rigid == nullptr ? Frame{holder->centre, {}}
                                                   : context.bodies.obstacle(holder->id).frame;
    const Vec2 centre = frame.to_world(prop.offset);
    if (holder == nullptr || !within_reach(centre)) {
        detach_prop(context, prop);
        return;
    }
    const float angle = holder->rigid != nullptr ? holder->rigid->GetAngle() : 0;
    put_prop(context, prop, centre, prop.body->IsFixedRotation() ? prop.body->GetAngle() : angle);
}

}  // namespace

bool move_prop(const PropContext& context, Prop& prop, Vec2 centre) {
    if (!within_reach(centre)) return false;
    detach_prop(context, prop);
    put_prop(context, prop, centre, prop.body->GetAngle());
    wake_bodies_around(context, prop);
    return true;
}

bool set_prop_angle(const PropContext& context, Prop& prop, double degrees) {
    if (prop.is_attached()) return false;
    // By the short way round, since its joints count whole turns.
    const float now = prop.body->GetAngle();
    teleport_prop(context, prop, to_px(prop.body->GetPosition()),
                  now + to_radians(wrap_degrees(degrees - to_degrees(now))));
    wake_bodies_around(context, prop);
    return true;
}

bool set_prop_velocity(Prop& prop, Vec2 px_per_s, double spin_deg_per_s) {
    if (prop.body->GetType() == b2_staticBody || prop.is_attached()) return false;
    constexpr double fastest_deg_per_s = 3'600;
    px_per_s = px_per_s * (top_speed_px_per_s / std::max(length(px_per_s), top_speed_px_per_s));
    spin_deg_per_s =
        prop.body->IsFixedRotation() ? 0 : std::clamp(spin_deg_per_s, -fastest_deg_per_s, fastest_deg_per_s);
    prop.body->SetLinearVelocity(to_metres(px_per_s));
    prop.body->SetAngularVelocity(to_radians(spin_deg_per_s));
    if (prop.body->GetType() != b2_kinematicBody) return true;
    prop.velocity_px_per_s = px_per_s;
    prop.spin_deg_per_s = spin_deg_per_s;
    return true;
}

bool attach_prop(const PropContext& context, std::span<const Character> characters, Prop& prop,
                 EntityId holder, Vec2 offset) {
    const Body* body = context.bodies.find(holder);
    if (body == nullptr || !within_reach(body->centre + offset)) return false;
    for (const Prop* above = find_component(context.props, holder); above != nullptr;
         above = holding_prop(context, *above)) {
        if (above == &prop) return false;
    }
    prop.holder = holder;
    show_holder(characters, prop);
    prop.offset = offset;
    prop.velocity_px_per_s = {};
    prop.spin_deg_per_s = 0;
    prop.body->SetEnabled(false);
    context.bodies.set_solid(prop.id, false);
    go_with_holder(context, prop);
    return true;
}

bool detach_prop(const PropContext& context, Prop& prop) {
    if (!prop.is_attached()) return false;
    if (is_dynamic(*prop.body)) draw_back_to_holder(context, prop);
    prop.carrier = 0;
    prop.attached_to = 0;
    prop.holder = 0;
    prop.offset = {};
    prop.body->SetEnabled(true);
    prop.body->SetAwake(true);
    context.bodies.note_put(prop.id);
    context.bodies.set_solid(prop.id, is_solid(prop, context.world.level()));
    return true;
}

void sync_attachments(const PropContext& context, std::span<const Character> characters) {
    std::set<EntityId> done;
    for (Prop& prop : context.props) {
        if (prop.is_attached()) show_holder(characters, prop);
        // Holders go first.
        std::vector<Prop*> chain;
        for (Prop* link = &prop; link != nullptr && link->is_attached() && done.insert(link->id).second;
             link = holding_prop(context, *link))
            chain.push_back(link);
        for (; !chain.empty(); chain.pop_back()) go_with_holder(context, *chain.back());
    }
}

}  // namespace rubble
