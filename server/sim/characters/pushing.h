#pragma once

#include "server/sim/characters/characters.h"

// Characters are not Box2D bodies, so what they do to bodies is applied by hand.
namespace rubble {

/// Shoves the props that a character is walking into.
void push_props(Stage& stage, const Character& character);

/// Presses on the prop or rigid seesaw underfoot, and harder on landing.
void weigh_on_support(Stage& stage, const Character& character, const MoveState& before);

}  // namespace rubble
