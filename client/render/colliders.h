#pragma once

#include "client/render/camera.h"
#include "client/render/pen.h"
#include "client/render/scene.h"

namespace rubble {

/// Outlines all that stops a character, each character's box, and the level's spawns and zones.
void draw_colliders(const Pen& world, const Scene& scene, const Camera& camera);

}  // namespace rubble
