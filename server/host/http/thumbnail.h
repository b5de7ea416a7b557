#pragma once

#include "common/core/image.h"
#include "server/sim/simulation.h"

namespace rubble {

/// A map of the whole match in flat colours, of at most 480 by 320 pixels whatever the level's size.
Image draw_thumbnail(const Simulation& simulation);

}  // namespace rubble
