#pragma once

#include "client/paint/pen.h"
#include "client/render/camera.h"
#include "client/render/scene.h"

namespace rubble {

void draw_ladders(const Pen& world, const Scene& scene, const Camera& camera);

/// Water tints the bodies in it, but not the ground.
void draw_water(Surface& screen, const Scene& scene, const Camera& camera);

}  // namespace rubble
