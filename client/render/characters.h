#pragma once

#include "client/paint/atlas.h"
#include "client/scene/scene.h"
#include "client/scene/sprites.h"

namespace rubble {

/// With its weapon. Each is in the game's own art, if there is any.
void draw_character(const Pen& world, const CharacterView& character, const Scene& scene,
                    const Sprites& sprites, Atlas& atlas);

}  // namespace rubble
