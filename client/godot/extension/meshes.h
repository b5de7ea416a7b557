#pragma once

#include "variant.h"

namespace rubble::godot {

/// Triangles for RenderingServer: an array of {picture, points, texels, colors, indices}, with one entry for
/// each run of figures that share a picture. A concave outline has an entry of its own, with no indices.
Variant meshes_of(std::span<const RubbleFigure> figures);

}  // namespace rubble::godot
