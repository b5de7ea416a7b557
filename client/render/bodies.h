#pragma once

#include "client/paint/atlas.h"
#include "client/render/scene.h"

// A body is drawn with its figures, or else as its parts in the style of its class.
namespace rubble {

void draw_seesaws(const Pen& world, const Scene& scene, Atlas& atlas);
/// Those that are drawn over characters, or else the others.
void draw_props(const Pen& world, const Scene& scene, Atlas& atlas, bool in_front);
void draw_enemy_health(const Pen& world, const Scene& scene);

}  // namespace rubble
