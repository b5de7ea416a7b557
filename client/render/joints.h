#pragma once

#include "client/paint/pen.h"
#include "client/render/scene.h"

namespace rubble {

/// Ropes, players' too, with springs and sliders' rails: what lies behind the bodies that it joins.
void draw_links(const Pen& world, const Scene& scene);

/// The bolts and plates at the ends of joints, which lie in front.
void draw_fastenings(const Pen& world, const Scene& scene);

}  // namespace rubble
