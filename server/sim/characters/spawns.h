#pragma once

#include "common/core/geometry.h"

namespace rubble {

struct Stage;

/// The best of a team's spawns: one that is clear, has ground below and nobody near. Equally good ones take
/// turns. In a level without spawns, the place above its middle.
Pixel choose_spawn(Stage& stage, int team);

}  // namespace rubble
