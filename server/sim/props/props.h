#pragma once

#include <span>
#include <string>
#include <vector>

#include "common/world/obstacle.h"
#include "common/world/view.h"
#include "server/sim/entities/bodies.h"
#include "server/sim/entities/event_log.h"
#include "server/sim/entities/vetoes.h"
#include "server/sim/terrain/rescue.h"

namespace rubble {

/// A crate, an enemy, or an entity of a user's kind. One of a kind with health has the class `enemy`.
struct Prop : PropView {
    b2Body* body = nullptr;
    BodySnapshot footing;
    /// What it is attached to, and where in that one's frame.
    EntityId holder = 0;
    Vec2 offset;
    /// A kinematic one keeps these while something is in its way.
    Vec2 velocity_px_per_s;
    double spin_deg_per_s = 0;
};

struct PropContext {
    const World& world;
    std::vector<Prop>& props;
    Bodies& bodies;
    Ids& ids;
    EventLog& events;
    const Vetoes& vetoes;
};

/// Its convex parts, in its own frame.
std::vector<Polygon> local_parts(const Prop& prop, const World& world);

EntityId make_level_prop(const PropContext& context, int index);
void make_level_props(const PropContext& context);

/// A plain box with sides of 2 to 1,024 px. Gives 0 if it is out of range or there are max_props already.
EntityId make_box_prop(const PropContext& context, PropClass kind, Vec2 centre, Pixel size);
/// `kind` is a place in the level's kinds, whose shape is stretched to `size` unless that is 0. Gives 0
/// likewise, or if Box2D could not take that shape.
EntityId make_entity(const PropContext& context, std::uint32_t kind, Vec2 centre, Pixel size);
void remove_prop(const PropContext& context, EntityId id);

Prop* find_prop(std::span<Prop> props, EntityId id);

/// Asks the rules, and takes the hit points from an enemy. Does nothing to any other body.
void hurt_prop(const PropContext& context, EntityId id, int hit_points, const std::string& by);
/// Its two halves. The first gives none if the hit is forbidden. An enemy with no health left goes.
std::optional<int> filter_prop_hit(const PropContext& context, EntityId id, int hit_points,
                                   const std::string& by, std::optional<WeaponIndex> weapon);
void wound_prop(const PropContext& context, EntityId id, int hit_points, const std::string& by);

/// Reads its pose from Box2D, and moves its shape there.
void sync_prop(const PropContext& context, Prop& prop);

/// Before Box2D's step.
void prepare_props(const PropContext& context);
/// After it: reads where the props are, and removes those that left the world. Returns those that it had to
/// put back, since they went through the ground.
std::vector<EntityId> sync_props(const PropContext& context);
/// Removes one that has left the world or has no room in it, with an `out_of_bounds` event.
void lose_prop(const PropContext& context, EntityId id);

}  // namespace rubble
