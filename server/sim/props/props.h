#pragma once

#include <string>
#include <vector>

#include "common/world/obstacle.h"
#include "common/world/view.h"
#include "server/sim/terrain/rescue.h"

namespace rubble {

struct Stage;

/// A crate or an enemy.
struct Prop : PropView {
    b2Body* body = nullptr;
    Footing footing;
};

void make_level_props(Stage& stage);

/// A plain box with sides of 2 to 1,024 px. Gives 0 if it is out of range or there are max_props already.
BodyId make_box_prop(Stage& stage, PropClass kind, Vec2 centre, Pixel size);
void remove_prop(Stage& stage, BodyId id);

Prop* find_prop(Stage& stage, BodyId id);
/// A seesaw's or a prop's, or null.
b2Body* find_body(Stage& stage, BodyId id);
/// For one of the arena's props.
const Obstacle& obstacle_of(const Stage& stage, const Prop& prop);

/// Takes hit points from an enemy, which goes when it has none left. Does nothing to any other body.
void hurt_prop(Stage& stage, BodyId id, int hit_points, const std::string& by);

/// Before Box2D's step.
void prepare_props(Stage& stage);
/// After it: reads where the props are, and removes those that left the world.
void follow_props(Stage& stage);
/// Lifts out those that are inside the ground.
void rescue_props(Stage& stage);

std::uint64_t hash_props(const Stage& stage);
void show_props(const Stage& stage, std::vector<PropView>& views);

}  // namespace rubble
