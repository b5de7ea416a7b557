#pragma once

#include <box2d/box2d.h>

namespace rubble {

/// Box2D's manifold for a contact, with one gap closed. Where two edges of the ground meet in a line, each
/// leaves a corner that is right at the seam to the other, and the corner would sink in between them.
void evaluate_contact(b2Contact& contact, b2Manifold& manifold, const b2Transform& a, const b2Transform& b);

}  // namespace rubble
