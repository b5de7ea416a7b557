#pragma once

#include <span>
#include <string>
#include <vector>

#include "common/world/obstacle.h"
#include "common/world/view.h"
#include "server/sim/entities/bodies.h"
#include "server/sim/entities/event_log.h"
#include "server/sim/terrain/colliders.h"
#include "server/sim/terrain/rescue.h"

namespace rubble {

/// A crate or an enemy.
struct Prop : PropView {
    EntityId entity = EntityId::none;
    b2Body* body = nullptr;
    Footing footing;
};

struct PropContext {
    const World& world;
    std::vector<Prop>& props;
    Bodies& bodies;
    Ids& ids;
    EventLog& events;
};

void make_level_props(const PropContext& context);

/// A plain box with sides of 2 to 1,024 px. Gives 0 if it is out of range or there are max_props already.
BodyId make_box_prop(const PropContext& context, PropClass kind, Vec2 centre, Pixel size);
void remove_prop(const PropContext& context, BodyId id);

Prop* find_prop(std::span<Prop> props, BodyId id);

/// Takes hit points from an enemy, which goes when it has none left. Does nothing to any other body.
void hurt_prop(const PropContext& context, BodyId id, int hit_points, const std::string& by);

/// Before Box2D's step.
void prepare_props(std::span<Prop> props, Colliders& colliders);
/// After it: reads where the props are, and removes those that left the world.
void sync_props(const PropContext& context);
/// Lifts out those that are inside the ground.
void rescue_props(const PropContext& context);

}  // namespace rubble
