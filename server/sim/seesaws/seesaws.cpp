// A kinematic seesaw is moved by a rule (rule.h): each tick its loads ask for a speed, the move is tried for
// whether it would crush anything, and its Box2D body is steered to the new pose. A rigid seesaw is an
// ordinary dynamic body on a hinge, whose angle is read back.

#include "server/sim/seesaws/seesaws.h"

#include <cmath>

#include "server/sim/entities/sleep.h"
#include "server/sim/seesaws/loads.h"
#include "server/sim/seesaws/stops.h"

namespace rubble {
namespace {

void hinge(b2World& physics, Seesaw& seesaw) {
    b2BodyDef post;
    post.position = seesaw.body->GetPosition();
    b2RevoluteJointDef joint;
    joint.bodyA = physics.CreateBody(&post);
    joint.bodyB = seesaw.body;
    joint.enableLimit = !seesaw.settings.free;
    joint.upperAngle = to_radians(seesaw.settings.max_angle);
    joint.lowerAngle = -joint.upperAngle;
    seesaw.hinge = static_cast<b2RevoluteJoint*>(physics.CreateJoint(&joint));
}

void damp_rigid(const SeesawContext& context, const Seesaw& seesaw) {
    seesaw.body->SetLinearDamping(0);
    seesaw.body->SetAngularDamping(static_cast<float>(seesaw.settings.slowdown));
    calm_if_lingering(context.bodies, *context.bodies.find(seesaw.id), false);
}

Seesaw make_seesaw(const Settings& settings, Bodies& bodies, EntityId id, const SeesawDefinition& definition,
                   const Material& material) {
    Seesaw seesaw = seesaw_at_start(id, definition, settings);
    const bool rigid = definition.mode == SeesawMode::rigid;
    // It passes through the ground, because a seesaw is usually drawn overlapping its stand.
    seesaw.body = bodies.add_rigid({.id = id, .kind = BodyKind::seesaw},
                                   {.type = rigid ? b2_dynamicBody : b2_kinematicBody,
                                    .position = seesaw.pivot,
                                    .angle_deg = seesaw.swing.angle_deg,
                                    .category = category::seesaw,
                                    .collides_with = category::prop | category::block,
                                    .friction = material.friction.value_or(1.2F),
                                    .density = definition.weight * material.density},
                                   definition.shape.parts);
    if (material.bounce) set_bounce(*seesaw.body, *material.bounce);
    if (rigid) hinge(bodies.physics(), seesaw);
    bodies.place(id, seesaw.pose(), definition.shape.parts);
    return seesaw;
}

/// Sets the velocities that take the body to the seesaw's pose in one step. Setting the pose would carry
/// nothing.
void steer_body(Seesaw& seesaw) {
    b2Body& body = *seesaw.body;

    b2Vec2 velocity = ticks_per_second * (to_metres(seesaw.pivot) - body.GetPosition());
    float spin =
        ticks_per_second * to_radians(wrap_degrees(seesaw.swing.angle_deg - to_degrees(body.GetAngle())));
    // Chasing what rounding has left would keep its load awake for ever.
    if (seesaw.velocity_px_per_s == Vec2{} && length(to_px(velocity)) < 1) velocity.SetZero();
    if (seesaw.swing.speed_deg_per_s == 0 && std::abs(spin) < 1e-3F) spin = 0;
    carry_cargo(seesaw, velocity - body.GetLinearVelocity(), spin - body.GetAngularVelocity());
    body.SetLinearVelocity(velocity);
    body.SetAngularVelocity(spin);
}

void drive_kinematic(const SeesawContext& context, Seesaw& seesaw) {
    const Swing swing = next_swing(seesaw.swing, loads_on(context, seesaw), seesaw.settings);
    const bool turns = seesaw.shiver.allows(seesaw.swing, swing) &&
                       !would_crush(context, seesaw, seesaw.pose(), Pose::of(seesaw.pivot, swing.angle_deg));
    seesaw.swing = turns ? swing : Swing{seesaw.swing.angle_deg};

    const double travelled_px = seesaw.path.advance(seesaw.travelled_px);
    const Vec2 pivot = seesaw.path.point_at(travelled_px);
    const bool travels =
        !would_crush(context, seesaw, seesaw.pose(), Pose::of(pivot, seesaw.swing.angle_deg));
    seesaw.velocity_px_per_s = travels ? (pivot - seesaw.pivot) * ticks_per_second : Vec2{};
    if (travels) {
        seesaw.travelled_px = travelled_px;
        seesaw.pivot = pivot;
    }
    steer_body(seesaw);
}

void sync_rigid(const SeesawContext& context, Seesaw& seesaw) {
    b2Body& body = *seesaw.body;
    const Swing swing{wrap_degrees(to_degrees(body.GetAngle())), to_degrees(body.GetAngularVelocity())};
    if (!would_crush_character(context, seesaw, seesaw.pose(), Pose::of(seesaw.pivot, swing.angle_deg))) {
        // The hinge gives a little under a blow, which must not show.
        const double limit = seesaw.settings.free ? 180 : seesaw.settings.max_angle;
        seesaw.swing = {std::clamp(swing.angle_deg, -limit, limit), swing.speed_deg_per_s};
        return;
    }
    seesaw.swing.speed_deg_per_s = 0;
    // By the short way round, since its joints count whole turns.
    body.SetTransform(to_metres(seesaw.pivot),
                      body.GetAngle() + to_radians(wrap_degrees(seesaw.swing.angle_deg - swing.angle_deg)));
    body.SetLinearVelocity({0, 0});
    body.SetAngularVelocity(0);
}

}  // namespace

std::vector<Seesaw> make_seesaws(const Level& level, const Settings& settings, Bodies& bodies) {
    std::vector<Seesaw> seesaws;
    for (const SeesawDefinition& definition : level.seesaws) {
        const auto id = static_cast<EntityId>(seesaws.size() + 1);
        seesaws.push_back(make_seesaw(settings, bodies, id, definition, level.material(definition.material)));
    }
    return seesaws;
}

void drive_seesaws(const SeesawContext& context, std::span<Seesaw> seesaws) {
    for (Seesaw& seesaw : seesaws) {
        if (seesaw.definition->mode == SeesawMode::kinematic) {
            drive_kinematic(context, seesaw);
        } else {
            damp_rigid(context, seesaw);
        }
    }
}

void sync_seesaws(const SeesawContext& context, std::span<Seesaw> seesaws) {
    for (Seesaw& seesaw : seesaws) {
        if (seesaw.definition->mode == SeesawMode::rigid) sync_rigid(context, seesaw);
        if (context.bodies.obstacle(seesaw.id).pose != seesaw.pose())
            context.bodies.place(seesaw.id, seesaw.pose(), seesaw.definition->shape.parts);
    }
}

Seesaw seesaw_at_start(EntityId id, const SeesawDefinition& definition, const Settings& settings) {
    Seesaw seesaw{.id = id,
                  .definition = &definition,
                  .settings = with_overrides(settings, definition.overrides).seesaw,
                  .path = PivotPath(definition),
                  .pivot = definition.pivot};
    seesaw.swing = next_swing({wrap_degrees(definition.angle_deg)}, {}, seesaw.settings);
    return seesaw;
}

SeesawView view_of(const Seesaw& seesaw) {
    return {seesaw.pose(), round_to_int(seesaw.swing.speed_deg_per_s * angle_steps_per_degree),
            rounded(seesaw.velocity_px_per_s * subpixels_per_px)};
}

}  // namespace rubble
