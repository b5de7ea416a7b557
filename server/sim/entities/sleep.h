#pragma once

#include <set>

#include "server/sim/entities/bodies.h"

// Box2D puts bodies to sleep when they are slow and all their constraints are met. Left at that, whatever
// swings or rolls would go on for ever, since nothing takes its energy, and whatever is wedged would never
// sleep, since its contacts cannot all be met.
namespace rubble {

/// The awake bodies that hang from a joint, and all that is welded to them.
std::set<const b2Body*> swinging_bodies(b2World& physics);

/// Before the step, and before zones add their drag: gives pieces their rolling resistance, and what hangs
/// from a joint its friction.
void set_damping(const Body& body, bool swings);

/// After the zones. A zone's edge, a character who steps on and off, or contacts that cannot all be met may
/// keep a body rocking for ever. So one that has stayed awake in one place for ten seconds, with nothing to
/// drive it, feels a drag that grows. What floats free of all of them is left alone.
void calm_if_lingering(Bodies& bodies, const Body& body, bool is_in_zone);

/// After the step: now and then, puts to sleep each group of touching or jointed bodies that are all slow and
/// have kept within a pixel of their places for two seconds, or for six whatever their speeds.
void sleep_still_bodies(Bodies& bodies);

}  // namespace rubble
