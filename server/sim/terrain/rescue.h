#pragma once

#include <optional>

#include "common/world/mask.h"

class b2Body;

// Chains are hollow, so whatever gets behind one has to be lifted out by the mask.
namespace rubble {

/// The shortest move along an axis or a diagonal, of up to 64 px, that frees a box.
std::optional<Pixel> way_out(const Mask& blocked, Rect box);

/// Whether the middle of one of a body's parts is inside the static world.
bool is_buried(const b2Body& body, const Mask& blocked);

/// Moves a body by some pixels, and leaves it at rest.
void set_down(b2Body& body, Pixel move);

}  // namespace rubble
