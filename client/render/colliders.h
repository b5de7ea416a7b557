#pragma once

#include "client/paint/pen.h"
#include "client/render/camera.h"
#include "client/render/scene.h"

namespace rubble {

/// Outlines all that stops a character, each character's box, the joints, what only reports touches, and the
/// level's spawns, zones and anchors.
void draw_colliders(const Pen& world, const Scene& scene, const Camera& camera);

}  // namespace rubble
