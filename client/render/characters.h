#pragma once

#include "client/paint/atlas.h"
#include "client/render/font.h"
#include "client/render/scene.h"
#include "client/scene/sprites.h"

namespace rubble {

/// With its weapon. Each is in the game's own art, if there is any.
void draw_character(const Pen& world, const CharacterView& character, const Scene& scene,
                    const Sprites& sprites, Atlas& atlas);

/// Names and health over the living, and the protagonist's aim. `text_scale` is the HUD's.
void draw_character_labels(const Pen& world, const Scene& scene, Font& font, float text_scale);

/// `share` runs from 0 to 1, and the colour from red to green with it.
void draw_health_bar(const Pen& pen, Vec2 corner, Vec2 size, float share);

}  // namespace rubble
