#pragma once

#include <utility>
#include <vector>

#include "common/world/world.h"
#include "server/sim/physics/physics.h"
#include "server/sim/terrain/outline.h"

// The friction and the bounce of the ground's materials.
namespace rubble {

/// It still needs a shape and a category.
b2FixtureDef fixture_made_of(const Material& material);

/// Cuts the outline of the chunk at `corner` wherever the material under it changes.
std::vector<std::pair<Outline, MaterialId>> split_by_material(const Outline& outline, Pixel corner,
                                                              const World& world);

}  // namespace rubble
