#pragma once

#include <optional>
#include <span>
#include <vector>

#include "common/world/world.h"
#include "server/sim/entities/bodies.h"
#include "server/sim/entities/event_log.h"

namespace rubble {

/// How a joint was made, so that it can be made again in a saved world.
struct JointOrigin {
    JointDefinition definition;
    /// Those of its bodies then. Its limits and its axis count from them.
    double angle_a_deg = 0;
    double angle_b_deg = 0;
    /// Its motor is on, though its speed is 0.
    bool is_braked = false;
};

struct Joint : JointView {
    /// It dangles once either body has gone, since Box2D destroys it with them.
    b2Joint* rigid = nullptr;
    EntityId body_a = 0;
    /// 0 for the ground or the backdrop.
    EntityId body_b = 0;
    std::optional<Pixel> ground_pixel;
    /// How many of its ends began on the pixels of a piece.
    int grips = 0;
    /// In Box2D's units. With 0, it never breaks.
    float break_force = 0;
    bool overloaded = false;
    JointOrigin origin;
};

struct Joints {
    std::vector<Joint> list;
    /// The static body that stands for the ground, made with the first joint that needs it.
    b2Body* backdrop = nullptr;
};

struct JointContext {
    const Settings& settings;
    const World& world;
    Joints& joints;
    Bodies& bodies;
    Ids& ids;
    EventLog& events;
};

/// Just after the level's seesaws and props are made.
void make_level_joints(const JointContext& context, EntityId first_prop);

/// Joins two seesaws, props or pieces at the `point`s of the definition's ends, whose other members it
/// ignores. With 0 for `b` it holds the ground within 2 px of that end, or else a piece, seesaw or immovable
/// prop there, or else the backdrop. A length of 0 is the distance between the ends. Gives 0 if a body is
/// missing, they are the same, or there are max_joints.
EntityId make_joint(const JointContext& context, const JointDefinition& definition, EntityId a, EntityId b);
/// The same, but the definition says what holds end `b`, and `index` is its place in the level's joints or
/// -1.
EntityId add_joint(const JointContext& context, JointDefinition definition, int index, EntityId a,
                   EntityId b);
/// A pixel of the ground or of a platform within 2 px.
std::optional<Pixel> ground_near(const World& world, Vec2 point);

/// A speed of 0 holds the joint still, with the same force. False unless it is a hinge or a slider.
bool set_motor(const JointContext& context, EntityId id, float speed, std::optional<float> force);

/// With no event. False if there is none of that id.
bool remove_joint(const JointContext& context, EntityId id);

/// For a body that has just been moved out of the ground: breaks the joints to seesaws and fixed things that
/// would pull it back in.
void break_stretched_pins(const JointContext& context, EntityId body);
/// For a body that the ground has just held back: breaks the joints whose other ends are far away.
void break_torn_joints(const JointContext& context, EntityId body);

/// Just before the first sub-step.
void prepare_joints(const JointContext& context);
/// After each of them: notes which joints bore more than they can.
void weigh_joints(const JointContext& context);
/// Breaks those, and those that have lost what they held, and reads where the others' ends are.
void sync_joints(const JointContext& context);

}  // namespace rubble
