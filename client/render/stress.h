#pragma once

#include "client/paint/pen.h"
#include "client/render/passes.h"
#include "common/world/event.h"

namespace rubble {

/// The crack that a `strained` event warns of, and the dust that trickles from it. `progress` runs from 0
/// to 1.
void draw_strain(const Pen& world, const Event& event, float progress);

/// Tints the overhangs and necks in an area from green, through yellow, to red where they are at their limit.
void draw_stress(const Pen& world, const Scene& scene, Rect seen);

}  // namespace rubble
