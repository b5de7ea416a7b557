#include "server/sim/seesaws/seesaws.h"

#include <cmath>

#include "server/sim/seesaws/loads.h"
#include "server/sim/seesaws/pressing.h"
#include "server/sim/stage.h"

namespace rubble {
namespace {

void hinge(b2World& physics, const Seesaw& seesaw) {
    b2BodyDef post;
    post.position = seesaw.body->GetPosition();
    b2RevoluteJointDef joint;
    joint.bodyA = physics.CreateBody(&post);
    joint.bodyB = seesaw.body;
    joint.enableLimit = !seesaw.settings.free;
    joint.upperAngle = to_radians(seesaw.settings.max_angle);
    joint.lowerAngle = -joint.upperAngle;
    physics.CreateJoint(&joint);
    seesaw.body->SetAngularDamping(static_cast<float>(seesaw.settings.slowdown));
}

Seesaw make_seesaw(Stage& stage, BodyId id, const SeesawDefinition& definition) {
    Seesaw seesaw{.id = id,
                  .definition = &definition,
                  .settings = with_overrides(stage.settings(), definition.overrides).seesaw,
                  .path = PivotPath(definition),
                  .pivot = definition.pivot};
    seesaw.swing = next_swing({wrap_degrees(definition.angle_deg)}, {}, seesaw.settings);
    const bool rigid = definition.mode == SeesawMode::rigid;
    // It passes through the ground, because a seesaw is usually drawn overlapping its stand.
    seesaw.body = make_body(*stage.arena->physics,
                            {.type = rigid ? b2_dynamicBody : b2_kinematicBody,
                             .position = seesaw.pivot,
                             .angle_deg = seesaw.swing.angle_deg,
                             .category = category::seesaw,
                             .collides_with = category::prop | category::block,
                             .friction = 1.2F,
                             .density = definition.weight},
                            definition.shape.parts);
    if (rigid) hinge(*stage.arena->physics, seesaw);
    // Box2D would put one that turns slowly to sleep, and so stop it.
    seesaw.body->SetSleepingAllowed(rigid);
    return seesaw;
}

/// Sets the velocities that take the body to the seesaw's pose in one step. Setting the pose would carry
/// nothing.
void steer_body(Seesaw& seesaw) {
    b2Body& body = *seesaw.body;
    if (std::abs(body.GetAngle()) > 2 * b2_pi) {
        body.SetTransform(body.GetPosition(), to_radians(wrap_degrees(to_degrees(body.GetAngle()))));
    }
    const b2Vec2 velocity = ticks_per_second * (to_metres(seesaw.pivot) - body.GetPosition());
    const float spin =
        ticks_per_second * to_radians(wrap_degrees(seesaw.swing.angle_deg - to_degrees(body.GetAngle())));
    carry_cargo(body, velocity - body.GetLinearVelocity(), spin - body.GetAngularVelocity());
    body.SetLinearVelocity(velocity);
    body.SetAngularVelocity(spin);
}

void drive_kinematic(Stage& stage, Seesaw& seesaw) {
    const Swing swing = next_swing(seesaw.swing, loads_on(stage, seesaw), seesaw.settings);
    const bool turns = !would_crush(stage, seesaw, seesaw.pose(), Pose::of(seesaw.pivot, swing.angle_deg));
    seesaw.swing = turns ? swing : Swing{seesaw.swing.angle_deg};

    const double travelled_px = seesaw.path.advance(seesaw.travelled_px);
    const Vec2 pivot = seesaw.path.point_at(travelled_px);
    const bool travels = !would_crush(stage, seesaw, seesaw.pose(), Pose::of(pivot, seesaw.swing.angle_deg));
    seesaw.velocity_px_per_s = travels ? (pivot - seesaw.pivot) * ticks_per_second : Vec2{};
    if (travels) {
        seesaw.travelled_px = travelled_px;
        seesaw.pivot = pivot;
    }
    steer_body(seesaw);
}

void weigh_light_blocks(const Stage& stage, const Seesaw& seesaw) {
    for (const Load& load : seesaw.light_loads) {
        const Vec2 force{0, load.weight * static_cast<float>(stage.settings().physics.gravity)};
        seesaw.body->ApplyForce(to_metres(force), seesaw.body->GetWorldPoint(to_metres(load.arm)), true);
    }
}

void follow_rigid(Stage& stage, Seesaw& seesaw) {
    b2Body& body = *seesaw.body;
    const Swing swing{wrap_degrees(to_degrees(body.GetAngle())), to_degrees(body.GetAngularVelocity())};
    if (!would_crush_character(stage, seesaw, seesaw.pose(), Pose::of(seesaw.pivot, swing.angle_deg))) {
        // The hinge gives a little under a blow, which must not show.
        const double limit = seesaw.settings.free ? 180 : seesaw.settings.max_angle;
        seesaw.swing = {std::clamp(swing.angle_deg, -limit, limit), swing.speed_deg_per_s};
        return;
    }
    seesaw.swing.speed_deg_per_s = 0;
    body.SetTransform(to_metres(seesaw.pivot), to_radians(seesaw.swing.angle_deg));
    body.SetLinearVelocity({0, 0});
    body.SetAngularVelocity(0);
}

}  // namespace

void make_seesaws(Stage& stage) {
    Arena& arena = *stage.arena;
    for (const SeesawDefinition& definition : stage.level().seesaws) {
        const auto id = static_cast<BodyId>(arena.seesaws.size() + 1);
        arena.seesaws.push_back(make_seesaw(stage, id, definition));
        arena.obstacles.push_back(place_obstacle(id, arena.seesaws.back().pose(), definition.shape.parts));
    }
}

void drive_seesaws(Stage& stage) {
    for (Seesaw& seesaw : stage.arena->seesaws) {
        if (seesaw.definition->mode == SeesawMode::kinematic) {
            drive_kinematic(stage, seesaw);
        } else {
            weigh_light_blocks(stage, seesaw);
        }
    }
}

void follow_seesaws(Stage& stage) {
    for (Seesaw& seesaw : stage.arena->seesaws) {
        if (seesaw.definition->mode == SeesawMode::rigid) follow_rigid(stage, seesaw);
        Obstacle& obstacle = stage.arena->obstacles[seesaw.id - 1];
        if (obstacle.pose != seesaw.pose())
            obstacle = place_obstacle(seesaw.id, seesaw.pose(), seesaw.definition->shape.parts);
    }
}

std::uint64_t hash_seesaws(const Stage& stage) {
    Hasher hasher;
    for (const Seesaw& seesaw : stage.arena->seesaws) {
        hasher.add(seesaw.swing.angle_deg, seesaw.swing.speed_deg_per_s, seesaw.travelled_px);
        hash_body(hasher, *seesaw.body);
    }
    return hasher.value();
}

void show_seesaws(const Stage& stage, std::vector<SeesawView>& views) {
    views.clear();
    for (const Seesaw& seesaw : stage.arena->seesaws) {
        views.push_back({seesaw.pose(), round_to_int(seesaw.swing.speed_deg_per_s * angle_steps_per_degree),
                         rounded(seesaw.velocity_px_per_s * subpixels_per_px)});
    }
}

}  // namespace rubble
