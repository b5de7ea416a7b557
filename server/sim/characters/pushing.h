#pragma once

#include "server/sim/characters/character.h"
#include "server/sim/entities/bodies.h"

// Characters are not Box2D bodies, so what they do to bodies is applied by hand.
namespace rubble {

/// Shoves the props that a character is walking into.
void push_props(Bodies& bodies, const Character& character, const Settings& settings);

/// Presses on the prop or rigid seesaw underfoot, and harder on landing.
void weigh_on_support(Bodies& bodies, const Character& character, const MoveState& before,
                      const Settings& settings);

}  // namespace rubble
